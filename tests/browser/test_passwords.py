"""From signing up to a forgotten password, in a browser."""

import secrets

import pytest
from playwright.sync_api import expect

from tests.browser.test_every_page import NARROW, assert_fits_and_passes_axe
from tests.support.visitor import PASSWORD


@pytest.mark.parametrize("javascript", [True, False])
def test_a_newcomer_signs_up_and_gets_back_in_with_the_code(new_page, javascript):
    page, name = new_page(javascript, **NARROW), f"Ada{secrets.token_hex(3)}"
    check = assert_fits_and_passes_axe if javascript else lambda _: None
    page.goto("/ranked")
    page.get_by_role("link", name="Create an account").click()
    page.get_by_label("Public name").fill(name)
    page.get_by_label("Password").fill("password1")
    page.keyboard.press("Enter")
    expect(page.locator(".problem")).to_contain_text("very common")
    check(page)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    code = page.locator("#recovery-code").inner_text()
    check(page)
    page.get_by_role("link", name="I have saved it").press("Enter")
    page.wait_for_url("**/ranked")
    page.goto("/account/password")
    check(page)

    page.context.clear_cookies()
    page.goto("/signin/password")
    page.get_by_role("link", name="I forgot my password").click()
    page.get_by_label("Name").fill(name)
    page.get_by_label("Recovery code").fill(code)
    page.get_by_label("New password").fill("otter on a tram")
    page.keyboard.press("Enter")
    expect(page.locator("#recovery-code")).not_to_have_text(code)
