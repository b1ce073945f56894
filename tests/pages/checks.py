"""What every page must pass, whatever it shows."""

from axe_playwright_python.sync_playwright import Axe

BOSTON_IN_MAY = "lat=42.36&lon=-71.06&date=2026-05-10"


def assert_well_made(page):
    """No serious accessibility finding in either theme, and no sideways scrolling."""
    page.evaluate(Axe().axe_script)
    findings = _serious_findings(page, {})
    page.emulate_media(color_scheme="dark", reduced_motion="reduce")
    findings += _serious_findings(page, {"runOnly": ["color-contrast"]})
    page.emulate_media(color_scheme="light", reduced_motion="no-preference")
    assert findings == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def excuse(page, text):
    """The test meant to cause the console errors that hold this text."""
    assert any(text in problem for problem in page.problems)
    page.problems[:] = [problem for problem in page.problems if text not in problem]


def _serious_findings(page, options):
    options |= {"resultTypes": ["violations"], "preload": False}
    violations = page.evaluate("async options => (await axe.run(options)).violations", options)
    return [
        (violation["id"], node["html"][:200], node["failureSummary"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
