"""Addresses, passwords and TLS."""

import base64
import socket
import ssl
import subprocess

import pytest

from support.mosquitto import Broker
from support.mqtt_rules import UP, numbered, publisher, refusal, sink, subscriber, written
from support.waiting import free_port


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    """A folder with NAME.pem and NAME.key for two authorities, a broker and a client."""
    folder = tmp_path_factory.mktemp("keys")
    signed = "-CA ca.pem -CAkey ca.key"
    for name, options in {
        "ca": "",
        "stranger": "",
        "broker": f"{signed} -addext subjectAltName=DNS:localhost",
        "client": signed,
    }.items():
        command = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 "
            f"-subj /CN={name} -keyout {name}.key -out {name}.pem {options}"
        )
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder


class TlsBroker(Broker):
    """Has a second listener, with TLS."""

    def __init__(self, folder, keys, *config):
        self.tls_port = free_port()
        self.tls_url = f"ssl://localhost:{self.tls_port}"
        files = [f"certfile {keys}/broker.pem", f"keyfile {keys}/broker.key"]
        listener = [f"listener {self.tls_port} 127.0.0.1", f"cafile {keys}/ca.pem", *files]
        super().__init__(folder, [*listener, *config])


def relay(oort, broker, server, **settings):
    """Checks that rows pass from a source to a sink with these settings."""
    collector = broker.collect("out")
    ruleset = subscriber(server, **settings)
    ruleset["rules"][0]["actions"] = [sink(server, **settings)]
    oort.start(ruleset).wait_for_log(UP)
    rows = [*numbered(200), {"text": "x" * 2_000_000}, *numbered(200)]
    broker.publish("in", rows)
    assert collector.rows(len(rows)) == rows


def failure(oort, server, **settings):
    """The log of a source that cannot connect."""
    running = oort.start(subscriber(server, **settings))
    running.wait_for_log("stream s is down")
    assert UP not in running.log()
    return running.log()


def raw(path):
    return base64.b64encode(path.read_bytes()).decode()


@pytest.mark.parametrize("scheme", ["ssl", "tls", "MQTTS"])
def test_tls_trusts_the_given_roots(oort, tmp_path, keys, scheme):
    with TlsBroker(tmp_path, keys) as broker:
        relay(oort, broker, f"{scheme}://localhost:{broker.tls_port}", rootCaPath=f"{keys}/ca.pem")


def test_tls_trusts_the_systems_roots_unless_others_are_given(oort, tmp_path, keys):
    oort.environment["SSL_CERT_FILE"] = f"{keys}/ca.pem"
    with TlsBroker(tmp_path, keys) as broker:
        running = oort.start(subscriber(broker.tls_url))
        running.wait_for_log(UP)
        running.stop()
        assert "not trusted" in failure(oort, broker.tls_url, rootCaPath=f"{keys}/stranger.pem")


def test_an_unknown_certificate_is_refused(oort, tmp_path, keys):
    with TlsBroker(tmp_path, keys) as broker:
        assert "the broker's certificate is not trusted" in failure(oort, broker.tls_url)


def test_a_certificate_for_another_host_is_refused(oort, tmp_path, keys):
    with TlsBroker(tmp_path, keys) as broker:
        server = f"ssl://127.0.0.1:{broker.tls_port}"
        assert "IP address mismatch" in failure(oort, server, rootCaPath=f"{keys}/ca.pem")


def test_verification_can_be_skipped(oort, tmp_path, keys):
    with TlsBroker(tmp_path, keys) as broker:
        relay(oort, broker, f"ssl://127.0.0.1:{broker.tls_port}", insecureSkipVerify=True)


@pytest.mark.parametrize("form", ["files", "base64"])
def test_a_client_certificate_is_shown(oort, tmp_path, keys, form):
    files = [keys / name for name in ("ca.pem", "client.pem", "client.key")]
    settings = {
        "files": zip(
            ["rootCaPath", "certificationPath", "privateKeyPath"], map(str, files), strict=True
        ),
        "base64": zip(
            ["rootCARaw", "certificationRaw", "privateKeyRaw"], map(raw, files), strict=True
        ),
    }[form]
    with TlsBroker(tmp_path, keys, "require_certificate true") as broker:
        relay(oort, broker, broker.tls_url, **dict(settings))


def test_a_missing_client_certificate_keeps_the_link_down(oort, tmp_path, keys):
    with TlsBroker(tmp_path, keys, "require_certificate true") as broker:
        log = failure(oort, broker.tls_url, rootCaPath=f"{keys}/ca.pem")
        # The broker's reset may overtake its alert.
        assert "certificate required" in log or "the TLS handshake was cut off" in log


def test_the_host_is_named_and_old_tls_can_be_refused(oort, keys):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(keys / "broker.pem", keys / "broker.key")
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    names = []
    context.sni_callback = lambda _socket, name, _context: names.append(name)
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(20)
        url = f"ssl://localhost:{server.getsockname()[1]}"
        running = oort.start(subscriber(url, rootCaPath=f"{keys}/ca.pem", tlsMinVersion="tls1.3"))
        with pytest.raises(ssl.SSLError, match="UNSUPPORTED_PROTOCOL"):
            context.wrap_socket(server.accept()[0], server_side=True)
        running.wait_for_log("protocol version")
        running.kill()
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(20)
        url = f"ssl://localhost:{server.getsockname()[1]}"
        oort.start(subscriber(url, rootCaPath=f"{keys}/ca.pem"))
        context.wrap_socket(server.accept()[0], server_side=True).close()
    assert names[-1] == "localhost"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"rootCaPath": "absent.pem"}, "absent.pem: No such file or directory"),
        ({"rootCaPath": "ca.key"}, "ca.key holds no PEM certificate"),
        ({"certificationPath": "client.pem", "privateKeyPath": "ca.key"}, "mismatch"),
        ({}, "Connection refused"),
    ],
)
def test_a_tls_link_that_cannot_start_says_why(oort, keys, files, cause):
    settings = {name: str(keys / file) for name, file in files.items()}
    assert cause in failure(oort, f"ssl://127.0.0.1:{free_port()}", **settings)


def test_tls_to_a_plain_listener_fails(oort, tmp_path):
    with Broker(tmp_path) as broker:
        failure(oort, f"ssl://127.0.0.1:{broker.port}", insecureSkipVerify=True)


@pytest.fixture
def guarded(tmp_path):
    passwords = tmp_path / "passwords"
    subprocess.run(["mosquitto_passwd", "-c", "-b", passwords, "ann", "s3cret/@"], check=True)
    with Broker(tmp_path, [f"password_file {passwords}", "allow_anonymous false"]) as broker:
        yield broker


@pytest.mark.parametrize(
    ("prefix", "settings"),
    [("", {"username": "ann", "password": "s3cret/@"}), ("mqtt://ann:s3cret%2F%40@", {})],
)
def test_a_password_lets_it_in(oort, guarded, prefix, settings):
    oort.start(subscriber(f"{prefix}127.0.0.1:{guarded.port}", **settings)).wait_for_log(UP)
    guarded.client(login=("ann", "s3cret/@")).publish("in", numbered(1))
    assert written(oort, 1) == numbered(1)


def test_a_wrong_password_is_reported_but_not_shown(oort, guarded):
    log = failure(oort, f"tcp://ann:s3cret@127.0.0.1:{guarded.port}")
    assert "Not authorized" in log
    assert "s3cret" not in log


def test_an_ipv6_address_is_reached(oort, tmp_path):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    port = free_port()
    with Broker(tmp_path, [f"listener {port} ::1"]) as broker:
        relay(oort, broker, f"tcp://[::1]:{port}")


@pytest.mark.parametrize(
    ("server", "settings", "cause"),
    [
        ("ws://ann:s3cret@127.0.0.1:{}", {}, "only tcp, mqtt, ssl, tls and mqtts"),
        ("tcp://ann:s3cret/@127.0.0.1:{}", {}, "percent-encoded"),
        ("tcp://127.0.0.1:{}0", {}, "server must look like"),
        ("ssl://127.0.0.1:{}", {"certificationPath": "a.pem"}, "must be given together"),
        ("ssl://127.0.0.1:{}", {"rootCARaw": "-----BEGIN"}, "rootCARaw: it is not base64"),
    ],
)
def test_a_bad_server_is_refused(oort, server, settings, cause):
    errors = refusal(oort, publisher(oort, [], sink(server.format(free_port()), **settings)))
    assert cause in errors
    assert "s3cret" not in errors
