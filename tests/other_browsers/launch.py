"""Firefox and WebKit under Selenium. Given a driver's path, Selenium downloads nothing."""

import os
import subprocess
from contextlib import contextmanager

from selenium import webdriver

from tests.other_browsers.programs import find

FIREFOX_STAYS_AT_HOME = {
    "network.dns.disabled": True,  # The server is reached by its address.
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = find("FIREFOX")
    options.add_argument("-headless")
    options.enable_bidi = True  # Only BiDi can make the page as narrow as a phone.
    for name, value in FIREFOX_STAYS_AT_HOME.items():
        options.set_preference(name, value)
    env = os.environ | {"MOZ_CRASHREPORTER_DISABLE": "1"}
    with webdriver.Firefox(options, webdriver.FirefoxService(find("GECKODRIVER"), env=env)) as ours:
        yield ours


@contextmanager
def _display():
    """WebKitGTK has no headless mode. A screen each keeps one window from covering another."""
    command = [find("XVFB"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1100x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            number = xvfb.stdout.readline().strip()
            assert number, "Xvfb did not start."
            yield f":{number}"
        finally:
            xvfb.terminate()


@contextmanager
def webkit():
    with _display() as display:
        env = os.environ | {"DISPLAY": display, "GDK_BACKEND": "x11", "NO_AT_BRIDGE": "1"}
        env["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"  # Xvfb has no graphics card.
        service = webdriver.WebKitGTKService(find("WEBKITDRIVER"), env=env)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as ours:
            yield ours
