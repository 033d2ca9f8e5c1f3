"""The desk on the narrowest phone, with the widest names."""

from playwright.sync_api import expect

from tests.browser.test_every_page import NARROW, assert_fits_and_passes_axe, sign_in, visit
from tests.support.bot_games import sql


def test_a_helper_finds_renames_and_bans_a_player(new_page, server):
    helper, player = new_page(**NARROW), new_page(**NARROW)
    own_name, name = sign_in(helper), sign_in(player)
    sql(server.instance_dir, f"UPDATE account SET is_promoted = TRUE WHERE name = '{own_name}'")
    visit(helper, f"/admin/players?q={name}")
    helper.get_by_role("link", name=name).click()
    helper.get_by_label("New name", exact=True).fill(name.replace("W", "M"))
    helper.get_by_role("button", name="Rename").click()
    expect(helper.locator("#record")).to_contain_text("was renamed")
    assert_fits_and_passes_axe(helper)

    visit(player, "/learn")
    player.get_by_role("button", name="Got it").click()
    expect(player.locator("#renamed")).to_have_count(0)

    helper.get_by_role("button", name="Ban", exact=True).click()
    helper.get_by_role("button", name="Yes, ban").click()
    expect(helper.locator("#record")).to_contain_text("was banned")
    visit(helper, "/admin", "/settings")
