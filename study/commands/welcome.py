"""What the terminal says when the server starts."""

import sys

from study.commands.addresses import invitation_link, print_qr_code
from study.learner.accounts.invitations import in_groups, owners_invitation
from study.web.context import Services

PLAIN_HTTP = """\
This is plain HTTP. The password keeps other people on your network out of your progress, but
nothing is encrypted: someone who can watch the network could read it and your password, or sign
in as you. Use it only on a network that you trust, with a password that you use nowhere else,
and do not open this port on your router."""

OWNERS_ACCOUNT = """
Make your own account first. It keeps any progress made here without one, so keep this to yourself:
  Link: {link}
  Code: {code}"""

COMMANDS = """
In another terminal, with the same --data-dir or --database-url if you gave one:
  glm-study accounts invite    lets someone else join
  glm-study accounts --help    resetting a password, turning sign-in off, and the rest"""


def welcome(services: Services, here: str, public: str | None) -> str:
    """Say where the app is, and return the page to open first."""
    print(f"GLM Study is at {here}/ (Ctrl-C stops it).")
    first_page = f"{public or here}/"
    if services.sharing.accounts:
        print(f"Sign-in is on. Accounts and progress are in {services.database.name}.")
        _print_addresses(services.sharing.addresses)
        with services.database.shared_transaction(write=True) as connection:
            owners = owners_invitation(connection, services.clock())
        if owners:
            first_page = invitation_link(public or here, owners.token)
            print(OWNERS_ACCOUNT.format(link=first_page, code=in_groups(owners.code)))
        print(COMMANDS)
    sys.stdout.flush()
    return first_page


def _print_addresses(addresses: tuple[str, ...]) -> None:
    if not addresses:
        print("Only this computer can reach it. For a phone on the same network, start it with:")
        print("  glm-study --accounts --host 0.0.0.0")
        return
    likeliest, *others = addresses
    print(f"\nOn a phone, scan this code or open {likeliest}/")
    print_qr_code(f"{likeliest}/")
    if others:
        print("If that does not open, try " + " or ".join(f"{other}/" for other in others))
    if not likeliest.startswith("https:"):
        print(PLAIN_HTTP)
