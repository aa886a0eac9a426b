"""The page and the picture of `mrc complete --preview`, as headless Chromium shows them."""

import csv
import os
import tempfile
import unittest

from browser import CHROMIUM, Browser
from support import CommandTest

MARKUP = "<!--<script><img src=x>\"'&amp;"

# The count and the box of the bluish pixels of a canvas, and of the orange ones.
INKS = """(canvas => {
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  const {data, width} = copy.getImageData(0, 0, canvas.width, canvas.height);
  return [1, -1].map(sign => {
    const ink = {count: 0, left: 1e9, right: 0, top: 1e9, bottom: 0};
    for (let i = 0; i < data.length; i += 4) {
      if (sign * (data[i + 2] - data[i]) < 30) continue;
      const x = i / 4 % width, y = Math.floor(i / 4 / width);
      Object.assign(ink, {count: ink.count + 1, left: Math.min(ink.left, x), right: Math.max(ink.right, x),
                          top: Math.min(ink.top, y), bottom: y});
    }
    return ink;
  });
})"""


@unittest.skipUnless(CHROMIUM, "needs Chromium")
class Preview(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser(cls.enterClassContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        cls.addClassCleanup(cls.browser.close)

    def open_page(self, scans, code=0):
        self.mrc(f"complete {scans} -o out --force --preset fast --quiet --preview p.html --report r.csv", code)
        self.browser.open(self.folder / "p.html")

    def tearDown(self):
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown") + self.browser.seen("Log.entryAdded"), [])
        self.assertEqual(len(self.browser.seen("Network.requestWillBeSent")), 1)

    def column(self, heading):
        headings = self.browser.value("[...document.querySelectorAll('th')].map(cell => cell.innerText)")
        cells = f"document.querySelectorAll('td:nth-child({1 + headings.index(heading)})')"
        return self.browser.value(f"[...{cells}].map(cell => cell.innerText)")

    def inks(self, canvas="document.querySelector('tbody canvas')"):
        return self.browser.value(f"{INKS}({canvas})")

    def write_plate(self, name):
        """2 wide and 1 high, facing y, at map coordinates and with strays."""
        plate = [(4e5 + x / 20, 5e6, z / 20) for x in range(41) for z in range(21)]
        self.write_ply(name, [*plate, (0, 0, 0), (4e5, 5e6, 900)])

    def test_the_table_is_the_report_and_sorts(self):
        self.mrc("synth plant -o plants --count 4 --scans")
        (self.folder / "plants/scan/bad.ply").write_text("not a cloud")
        self.open_page("plants/scan", code=1)
        failed, *rows = csv.DictReader(self.read("r.csv").decode().splitlines())
        self.assertEqual(self.column("Status"), ["failed\n" + failed["message"], *4 * ["completed"]])
        for cell, row in zip(self.column("Height")[1:], rows, strict=True):
            reported = [float(value) for key, value in row.items() if key.startswith("height_") and value]
            shown = [float(word) for word in cell.split() if word not in ("→", "to")]
            for figure, value in zip(shown, reported, strict=True):
                self.assertAlmostEqual(figure / value, 1, delta=0.006)
        for descending in False, True:
            self.browser.click("th:nth-child(7)")
            ordered = sorted(rows, key=lambda row: float(row["height_after"]), reverse=descending)
            names = [cell.splitlines()[0] for cell in self.column("Scan")]
            self.assertEqual(names, [row["scan"] for row in [*ordered, failed]])

    def test_a_view_has_both_colours_and_enlarges(self):
        self.open_page("data/scan --prior carton")
        measured, added = self.inks()
        self.assertGreater(min(measured["count"], added["count"]), 100)
        self.browser.click("#show-added")
        self.assertEqual(self.inks()[1]["count"], 0)
        self.browser.click("tbody canvas")
        self.assertGreater(self.inks("document.querySelector('dialog[open] canvas')")[0]["count"], measured["count"])

    def test_dragging_turns_a_view(self):
        self.write_plate("data/scan/a.ply")
        self.open_page("data/scan")
        for drag, proportion in ((-50, -30), 2), ((157, 0), 0):
            self.browser.drag("tbody canvas", *drag)
            ink = self.inks()[0]
            self.assertAlmostEqual((ink["right"] - ink["left"]) / (ink["bottom"] - ink["top"]), proportion, delta=0.1)

    def test_names_stay_text_and_long_tables_have_pages(self):
        folder = self.folder / "a<" / "script>"
        folder.mkdir(parents=True)
        for name in [MARKUP, os.fsdecode(b"\xff"), *(f"b{i:02}" for i in range(50))]:
            (folder / f"{name}.ply").write_bytes(self.read("data/scan/carton-0000.ply"))
        self.open_page("a</script>")
        self.assertEqual(self.column("Scan")[0].splitlines()[0], f"a</script>/{MARKUP}.ply")
        self.assertEqual(self.browser.value("[document.scripts.length, document.images.length]"), [2, 0])
        self.browser.click("#forward")
        self.assertEqual([cell.split()[0][-7:] for cell in self.column("Scan")], ["b49.ply", ">/\ufffd.ply"])
        self.browser.click("#filter")
        self.browser.call("Input.insertText", text="B1")
        self.assertEqual(len(self.column("Scan")), 10)

    def test_the_picture_has_three_views(self):
        self.write_plate("a.ply")
        self.mrc("complete a.ply -o out.ply --prior carton --force --points 0 --preview p.png")
        self.browser.open(self.folder / "p.png")
        for panel, size in enumerate([(432, 216), (0, 216), (432, 0)]):
            crop = f"""(canvas => (canvas.getContext("2d").drawImage(document.images[0], {-480 * panel}, -40), canvas))
                       (new OffscreenCanvas(480, 480))"""
            ink = self.inks(crop)[0]
            self.assertAlmostEqual(ink["right"] - ink["left"], size[0], delta=4)
            self.assertAlmostEqual(ink["bottom"] - ink["top"], size[1], delta=4)
