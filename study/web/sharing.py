"""Who the app is served to, and at which addresses."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

THIS_COMPUTER = ("127.0.0.1", "localhost")


@dataclass(frozen=True)
class Sharing:
    accounts: bool = False  # without them there is one learner, on this computer
    addresses: tuple[str, ...] = ()  # URLs at which other devices reach it, the likeliest first
    host_names: tuple[str, ...] = ()  # this computer's own, on its network

    def answers_to(self, host: str) -> bool:
        """Whether a Host header names us. Else a site could point its own name at our address."""
        name = _name_in(f"//{host}")
        if name in THIS_COMPUTER:
            return True
        ours = name in self.host_names or name in map(_name_in, self.addresses)
        # No site can pass for a number, and a home router may change ours at any time.
        return self.accounts and (ours or _is_number(name))


def _name_in(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _is_number(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
