"""Just enough of Marionette, Firefox's own WebDriver protocol. Playwright drives only its own build of Firefox."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

CONTROL = "\ue009"
KEY_CODES = {"ArrowDown": "\ue015", "End": "\ue010"}


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()  # the greeting
        self.call("WebDriver:NewSession", timeouts={"implicit": 60_000})

    def call(self, command, **parameters):
        message = json.dumps([0, 0, command, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result

    def find(self, selector):
        """Waits for the element."""
        (element,) = self.call("WebDriver:FindElement", using="css selector", value=selector)["value"].values()
        return element

    def click(self, selector):
        self.call("WebDriver:ElementClick", id=self.find(selector))

    def send_keys(self, selector, text):
        self.call("WebDriver:ElementSendKeys", id=self.find(selector), text=KEY_CODES.get(text, text))

    def evaluate(self, script, *arguments):
        return self.call("WebDriver:ExecuteScript", script=script, args=arguments)["value"]

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        assert length, "Firefox closed the connection"
        return json.loads(self._stream.read(int(length)))


@contextmanager
def running_firefox(program, folder):
    """Its profile and its downloads go in `folder`."""
    preferences = {
        "marionette.port": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
    }
    profile = folder / "profile"
    profile.mkdir()
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items()]
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, env={"HOME": str(folder)}, stdout=log, stderr=log)
    try:
        port = int(contents_once_written(profile / "MarionetteActivePort"))
        with socket.create_connection(("127.0.0.1", port), 120) as connection, connection.makefile("rwb") as stream:
            yield Firefox(stream)
    finally:
        process.terminate()
        process.wait()


def contents_once_written(path):
    deadline = time.monotonic() + 120
    while not (path.exists() and (contents := path.read_bytes())):
        assert time.monotonic() < deadline, f"Firefox did not write {path}"
        time.sleep(0.05)
    return contents
