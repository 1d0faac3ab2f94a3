"""This computer's addresses on its own network, found without sending anything."""

import socket
import sys
from contextlib import suppress
from ipaddress import IPv4Address, ip_address


def own_names() -> tuple[str, ...]:
    name = socket.gethostname().lower()
    return name, f"{name.partition('.')[0]}.local"


def reachable_at(bound: str) -> list[str]:
    """The addresses at which another device might reach a socket that is bound to this one."""
    address = ip_address(bound)
    if address.is_unspecified:
        return _likeliest_first(_of_each_interface())
    return [] if address.is_loopback else [bound]


def _likeliest_first(addresses: list[str]) -> list[str]:
    """Home routers favour 192.168, and containers 172."""
    usable = [
        str(address)
        for address in map(IPv4Address, dict.fromkeys(addresses))
        if not (address.is_loopback or address.is_link_local)
    ]
    return sorted(usable, key=lambda a: (not a.startswith("192.168."), not a.startswith("10.")))


def _of_each_interface() -> list[str]:
    found = []
    if sys.platform == "win32":  # which answers for its own name from its list of adapters
        with suppress(OSError, UnicodeError):
            found = socket.gethostbyname_ex(socket.gethostname())[2]
    else:
        from fcntl import ioctl

        get_address = 0x8915 if sys.platform == "linux" else 0xC0206921  # SIOCGIFADDR
        with socket.socket(type=socket.SOCK_DGRAM) as unconnected:
            for _, name in socket.if_nameindex():
                with suppress(OSError):  # it has no address
                    ifreq = ioctl(unconnected, get_address, name.encode().ljust(64, b"\0"))
                    found.append(socket.inet_ntoa(ifreq[20:24]))
    return found
