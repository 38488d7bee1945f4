"""The guard as a function: nothing here opens a connection."""

import pytest

from fetch.guard import AccessFailure, is_allowed, require_public, require_web_address

PRIVATE = """
127.0.0.1 127.9.9.9 0.0.0.0 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 192.0.0.192 198.18.0.1
224.0.0.1 255.255.255.255 168.63.129.16 2130706433 0x7f.1 0177.0.0.1 127.1 0
::1 :: fe80::1 fc00::1 fd00:ec2::254 fec0::1 ff02::1 ::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::a00:1 2002:7f00:1::
localhost LOCALHOST. shop.localhost postgres printer.local metadata.google.internal
""".split()  # noqa: SIM905 - A list this long reads better so.


@pytest.mark.parametrize("host", PRIVATE)
def test_private_targets_are_refused(host):
    with pytest.raises(AccessFailure, match="private address"):
        require_public(host)


@pytest.mark.parametrize("address", ["93.184.215.14", "172.32.0.1", "2606:4700::1", "64:ff9b::5db8:d70e"])
def test_a_name_passes_only_if_all_its_addresses_are_public(address):
    require_public("shop.example", [address])
    with pytest.raises(AccessFailure):
        require_public("shop.example", [address, "10.0.0.1"])


@pytest.mark.parametrize(
    "url",
    [
        "file:///a.txt",
        "ftp://a.example/",
        "javascript:1",
        "data:text/html,a",
        "view-source:http://a.example/",
        *["//a.example", "http://", "http://[", "http://a.example:99999/", "https://me:word@a.example/", ""],
    ],
)
def test_only_web_addresses_without_a_login_pass(url):
    with pytest.raises(AccessFailure):
        require_web_address(url)


@pytest.mark.parametrize(
    ("entry", "host", "allowed"),
    [
        ("Wiki.corp", "wiki.corp.", True),
        ("wiki.corp", "notwiki.corp", False),
        ("wiki.corp", "wiki.corp.other.example", False),
        ("wiki.corp:8080", "wiki.corp", True),
        ("wiki.corp:80", "wiki.corp", False),
        ("*.corp", "a.wiki.corp", True),
        ("[::1]:8080", "::1", True),
        ("127.0.0.1", "localhost", False),
    ],
)
def test_the_operator_allows_hosts_by_name_port_or_pattern(entry, host, allowed):
    assert is_allowed(host, 8080, [entry]) is allowed
