"""Headless Chromium, driven through its DevTools pipe."""

import json
import shutil
import subprocess

CHROMIUM = shutil.which("chromium")


class Browser:
    def __init__(self, profile):
        # Chromium reads commands from descriptor 3 and answers on 4. Its sandbox does not start under root.
        script = 'exec "$0" --headless --no-sandbox --remote-debugging-pipe "$@" 3<&0 4>&1 >/dev/null 2>&1'
        options = [f"--user-data-dir={profile}", "--window-size=1600,1000", "--disable-background-networking"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(["sh", "-c", script, CHROMIUM, *options], **pipes)
        self.unread, self.events, self.session = b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in "Page", "Runtime", "Network", "Log":
            self.call(f"{domain}.enable")

    def close(self):
        self.process.communicate(timeout=60)

    def receive(self):
        while b"\0" not in self.unread:
            chunk = self.process.stdout.read1()
            if not chunk:
                raise EOFError("Chromium has ended")
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method, **params):
        command = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (answer := self.receive()):
            pass
        if "error" in answer or "exceptionDetails" in answer["result"]:
            raise RuntimeError(answer)
        return answer["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path):
        self.events = []
        self.call("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def value(self, expression):
        """The expression's value, once the page has been painted."""
        painted = "await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        script = f"(async () => {{ {painted}; return {expression}; }})()"
        answer = self.call("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        return answer["result"].get("value")

    def drag(self, selector, right=0, down=0):
        """Presses the mouse in the middle of an element, moves it and lets go: a click, if it does not move."""
        box = self.value(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        for kind, moved in ("mousePressed", 0), ("mouseMoved", 1), ("mouseReleased", 1):
            place = {"x": x + moved * right, "y": y + moved * down}
            self.call("Input.dispatchMouseEvent", type=kind, **place, button="left", clickCount=1)

    click = drag
