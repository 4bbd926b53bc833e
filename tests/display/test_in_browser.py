"""The interactive card, driven through the official AppBridge, and the saved page."""

import asyncio
import shutil
import subprocess

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

import rocwise
from rocwise.core.workspace import Workspace
from rocwise.display.markup import source
from rocwise.display.pages import saved_page
from rocwise.plugin import wording
from tests.analyses.calling import on_asah
from tests.charts.reading import charts_of, words
from tests.contract import examples
from tests.display import toy
from tests.display.browser import Host, chromium_path

pytestmark = pytest.mark.asyncio(loop_scope="module")
expect.set_options(timeout=60_000)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    path = chromium_path()
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=path)


@pytest_asyncio.fixture(loop_scope="module")
async def page(browser):
    """A page that must end with no error, breach of policy, dialog or request."""
    page, faults = await browser.new_page(viewport={"width": 800, "height": 2000}), []
    for event in ("pageerror", "request", "dialog"):
        page.on(event, lambda fault: faults.append(fault))
    page.on("console", lambda line: line.type in {"error", "warning"} and faults.append(line.text))
    yield page
    await page.close()
    assert not faults


@pytest.fixture
def host(page):
    return Host(page, toy.registry(), Workspace())


@pytest.fixture
def show_asah(page, asah_path):
    host = Host(page, examples.REGISTRY, Workspace(data_dirs=(asah_path.parent,)))

    def show(tool, **roles):
        mapping = {"actual": "outcome", **roles}
        arguments = {"data": "asah.csv", "column_mapping": mapping, "positive_class": "Poor"}
        return host.show(tool, arguments)

    return show


def only_text(result):
    return {"content": result["content"]}


def printed(pdf):
    reader = shutil.which("pdftotext") or pytest.skip("needs pdftotext")
    return subprocess.check_output([reader, "-layout", "-", "-"], input=pdf).decode()


async def shown(frame, *names):
    return [await frame.locator(f"[data-shows={name}]").inner_text() for name in names]


async def test_pointing_at_the_curve_shows_the_cutoff_and_its_rates(show_asah):
    card = await show_asah("roc_curve", score="s100b")
    chart, tip = card.locator(".drawing[tabindex]"), card.locator(".tip")
    await chart.locator(".mark-symbol.role-mark path").hover()
    await expect(tip.locator("strong")).to_have_text(["s100b ≥ 0.2", "63.4%", "80.6%"])
    await chart.press("Home")
    await chart.press("ArrowRight")
    await expect(tip.locator("strong")).to_have_text(["s100b ≥ 2", "2.4%", "100.0%"])
    await chart.press("Escape")
    await expect(tip).to_be_hidden()
    assert await shown(card, "tp", "fp", "fn", "tn") == ["26", "14", "15", "58"]


@pytest.mark.parametrize(
    ("tool", "roles"),
    [
        ("optimal_cutoff", {"score": "wfns", "group": "gender"}),
        ("compare_rocs", {"scores": ["s100b", "ndka"]}),
        ("partial_auc", {"score": "s100b"}),
        ("optimism_correct", {"score": "s100b"}),
    ],
)
async def test_the_browser_draws_what_vl_convert_draws(show_asah, asah, tool, roles):
    card = await show_asah(tool, **roles)
    specs = charts_of(on_asah(asah, tool, roles))
    charts = card.locator(".drawing[tabindex]")
    await expect(charts).to_have_count(len(specs))
    assert await charts.all_text_contents() == ["".join(words(spec)) for spec in specs]
    assert await card.evaluate("document.documentElement.scrollWidth") == 400


async def test_a_plugins_cards_show_by_kind_and_its_text_stays_text(host):
    card = await host.show("toy", {"text": toy.MARKUP})
    await expect(card.locator(".mark-line path")).to_have_count(2)
    await expect(card.locator("h3")).to_have_text([toy.MARKUP] * 6 + ["Method"])
    await expect(card.locator(".role-title-text text").first).to_have_text(toy.MARKUP)
    await card.locator(".drawing[tabindex]").first.press("End")
    await expect(card.locator(".tip").first).to_contain_text(f"{toy.MARKUP} 2")
    assert await card.locator("img").count() == 0


async def test_a_name_that_every_javascript_object_has(page, asah, tmp_path):
    table = asah.rename(columns={"s100b": "constructor"}).replace({"Male": "valueOf"})
    table.to_csv(tmp_path / "t.csv")
    mapping = {"actual": "outcome", "scores": ["constructor", "ndka"], "group": "gender"}
    card = await Host(page, examples.REGISTRY, Workspace((tmp_path,))).show(
        "compare_rocs", {"data": "t.csv", "column_mapping": mapping, "positive_class": "Poor"}
    )
    await expect(card.locator(".drawing[tabindex]")).to_contain_text(["constructor", "valueOf"])


async def test_the_keyboard_moves_the_cutoff_through_exact_counts(host):
    card = await host.show("toy", {})
    counts = ("rule", "tp", "fp", "fn", "tn")
    assert await shown(card, *counts) == ["marker >= 2", "12", "5,000", "4", "95,000"]
    slider = card.get_by_role("slider")
    await slider.press("ArrowLeft")
    assert await shown(card, *counts) == ["marker >= 3", "1", "1", "15", "99,999"]
    assert await shown(card, "specificity", "ppv") == ["99.999%", "50.0%"]
    await slider.press("Home")
    assert await shown(card, "ppv") == ["undefined"]
    await card.get_by_role("button", name="Reset").press("Enter")
    assert await shown(card, "rule") == ["marker >= 2"]


async def test_predictive_values_follow_the_given_prevalence(host):
    card = await host.show("toy", {"prevalence": 0.2})
    # By Bayes' rule, at sensitivity 0.75 and specificity 0.95: 0.15 / 0.19 and 0.76 / 0.81.
    assert await shown(card, "ppv", "npv") == ["78.9%", "93.8%"]
    assert "given prevalence of 20.0%" in (await shown(card, "prevalence"))[0]


async def test_the_page_rounds_as_the_narrative_does(page):
    shares = [part / whole for whole in (16, 41, 400, 2_000) for part in range(whole + 1)]
    shares += [1e-7, 1e-9, 0.99999, 1 - 1e-9]
    await page.add_script_tag(content=source("explorer.js"))
    rounded = await page.evaluate("shares => shares.map(percent)", shares)
    assert rounded == list(map(wording.percent, shares))


async def test_the_card_follows_the_hosts_theme(host):
    card = await host.show("toy", {}, theme="dark")
    label = card.locator(".role-axis-label text").first
    await expect(card.locator("body")).to_have_css("background-color", "rgb(30, 30, 30)")
    await expect(label).to_have_css("color", "rgb(236, 236, 236)")
    await expect(label).to_have_attribute("fill", "currentColor")
    await host.page.evaluate("bridge.sendHostContextChange({theme: 'light'})")
    await expect(label).to_have_css("color", "rgb(26, 26, 26)")


async def test_the_card_fits_a_narrow_column_and_reports_its_height(host):
    card = await host.show("toy", {"text": "W" * 60})
    await expect(card.locator(".mark-line path")).to_have_count(2)
    await card.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    await card.wait_for_function("() => Math.abs(innerHeight - document.body.offsetHeight) <= 1")
    assert await card.evaluate("document.documentElement.scrollWidth") == 400


async def test_a_card_that_gets_only_text_asks_again(host, monkeypatch):
    call = host.call

    async def stripped(tool, arguments):
        return only_text(await call(tool, arguments))

    monkeypatch.setattr(host, "call", stripped)
    card = await host.show("toy", {"text": "again"}, change=only_text)
    await expect(card.locator(".mark-line path")).to_have_count(2)
    assert await shown(card, "rule") == ["again >= 2"]


async def test_cards_that_no_longer_match_the_answer_are_not_shown(host):
    earlier = {"content": [{"type": "text", "text": "An earlier answer."}]}
    card = await host.show("toy", {}, change=lambda _: earlier)
    await expect(card.locator("main p")).to_contain_text(["An earlier answer."])
    await expect(card.locator("main > :first-child")).to_contain_text("has changed")
    assert await card.locator(".card").count() == 0


async def test_a_card_that_cannot_ask_shows_the_text(host):
    card = await host.show("toy", {}, change=only_text, toolInfo=None)
    await expect(card.locator("main")).to_contain_text("The answer is marker. There is more.")


async def test_a_refusal_is_shown(host):
    card = await host.show("toy", {"rows": "many"})
    await expect(card.locator("main code")).to_have_text("rows")


async def test_a_saved_page_has_a_working_slider_but_prints_the_reported_rule(page):
    await page.set_content(saved_page([toy.report(text=toy.MARKUP)]))
    await page.get_by_role("slider").press("End")
    assert await shown(page, "fp") == ["100,000"]
    await page.emulate_media(media="print")
    await expect(page.locator("input")).to_be_hidden()
    await expect(page.locator("[data-shows=fp]")).to_have_text("5,000")
    await page.emulate_media(media="screen")
    await expect(page.locator("[data-shows=fp]")).to_have_text("100,000")
    await page.emulate_media(media="null")
    assert "100,000" not in printed(await page.pdf())


async def test_two_outputs_share_a_notebook(page):
    await page.set_content(toy.report(text="a")._repr_html_() + toy.report(text="b")._repr_html_())
    await page.get_by_role("slider").last.press("End")
    await expect(page.locator("[data-shows=rule]")).to_have_text(["a >= 2", "b >= 1"])


def six_models():
    table = examples.table(rows=400)
    risks = {f"gradient_boosted_model_v{at}": table.a ** (1 + at / 10) for at in range(6)}
    mapping = {"actual": "ill", "scores": [*risks]}
    return rocwise.run(
        "decision_curve", data=table[["ill"]].assign(**risks), column_mapping=mapping
    )


@pytest.fixture
def show_table(page, tmp_path):
    examples.table().rename(columns={"a": "risk", "b": "risk2"}).to_csv(tmp_path / "t.csv")
    host = Host(page, examples.REGISTRY, Workspace((tmp_path,)))

    def show(tool, roles, **more):
        arguments = {"data": "t.csv", "column_mapping": {"actual": "ill", **roles}}
        return host.show(tool, arguments, **more)

    return show


async def test_a_change_of_scale_that_leaves_the_words_alone_is_noticed(show_table, tmp_path):
    def rescaled(result):
        table = examples.table()
        table.assign(risk=1000 * table.a, risk2=table.b).to_csv(tmp_path / "t.csv")
        return only_text(result)

    card = await show_table("compare_rocs", {"scores": ["risk", "risk2"]}, change=rescaled)
    await expect(card.locator("main > :first-child")).to_contain_text("The data has changed")
    assert await card.locator(".card").count() == 0


async def test_the_text_that_a_card_falls_back_on_is_formatted(show_table):
    card = await show_table("roc_curve", {"score": "risk"}, change=only_text, toolInfo=None)
    await expect(card.locator("th").first).to_have_text("Rule")
    text = await card.locator("main").inner_text()
    assert "has an AUC of" in text
    assert not any(each in text for each in ("|", "---", "Digest", "assistant", "`"))


@pytest.mark.parametrize("context", [{}, {"toolInfo": None}], ids=["cards", "text"])
async def test_a_name_shows_as_typed(page, tmp_path, context):
    name = "`a` | b\N{ZERO WIDTH NON-JOINER}c*"
    examples.table().rename(columns={"a": name}).to_csv(tmp_path / "t.csv")
    arguments = {"data": "t.csv", "column_mapping": {"actual": "ill", "score": name}}
    host = Host(page, examples.REGISTRY, Workspace((tmp_path,)))
    card = await host.show("roc_curve", arguments, change=only_text, **context)
    await expect(card.locator("td", has_text=f"{name} >=").first).to_be_attached()
    await expect(card.locator("p", has_text=f"{name} has an AUC").first).to_be_attached()
    if not context:
        await expect(card.locator("figcaption")).to_contain_text(f"{name} >=")


async def test_a_difference_says_of_what(show_table):
    card = await show_table("decision_curve", {"scores": ["risk", "risk2"]})
    await card.locator(".drawing[tabindex]").press("End")
    await expect(card.locator(".tip strong").first).to_have_text("risk minus risk2")


async def test_the_right_arrow_moves_right_along_bars_that_name_their_range(show_table):
    card = await show_table("optimal_cutoff", {"score": "risk"})
    chart, places = card.locator(".drawing[tabindex]"), []
    for _ in range(12):
        await chart.press("ArrowRight")
        places.append((await card.locator(".ring").bounding_box())["x"])
    assert places == sorted(places)
    assert places[0] < places[-1]
    await expect(card.locator(".tip div", has_text="Scores")).to_contain_text("0.")


async def test_a_cancellation_outlasts_late_cards(host, monkeypatch):
    call, cancelled = host.call, asyncio.Event()

    async def late(tool, arguments):
        await cancelled.wait()
        return await call(tool, arguments)

    monkeypatch.setattr(host, "call", late)
    card = await host.show("toy", {}, change=only_text)
    await card.evaluate(
        "() => { window.answered = new Promise((done) => addEventListener('message', "
        "({data}) => data.result && setTimeout(done))) }"
    )
    await host.page.evaluate("bridge.sendToolCancelled({})")
    await expect(card.locator("main")).to_have_text("The call was cancelled.")
    cancelled.set()
    await card.evaluate("answered")
    assert await card.locator("main").inner_text() == "The call was cancelled."


async def test_a_wide_table_uses_the_margins_of_a_screen_and_fits_on_paper(page):
    report = six_models()
    await page.set_content(saved_page([report]))
    await page.set_viewport_size({"width": 1800, "height": 900})
    region = page.locator("[data-id=net_benefit] .scroll")
    assert await region.evaluate("it => it.scrollWidth <= it.clientWidth")
    await page.set_viewport_size({"width": 657, "height": 900})  # A4 within its margins
    await page.emulate_media(media="print")
    assert await page.evaluate("document.documentElement.scrollWidth") == 657
    last = wording.number(report.values.curves[-1].net_benefit[-1].estimate)
    assert last in printed(await page.pdf(format="A4"))


async def test_a_long_command_is_saved_whole_and_prints_with_its_flags_unbroken(page):
    steps = [{"derive": f"column_{at}", "as": f"a + {at}" + " + 0" * 40} for at in range(14)]
    mapping, table = {"actual": "ill", "score": "a"}, examples.table(rows=30)[["ill", "a"]]
    report = rocwise.run(
        "roc_curve", csv=table.to_csv(), column_mapping=mapping, prepare=steps, positive_class=1
    )
    assert "too long" in report.cards[-1].command
    await page.set_content(saved_page([report]))
    await expect(page.locator("pre")).to_contain_text(["column_13"])
    flags = page.locator("pre span")
    await expect(flags.last).to_have_css("white-space", "nowrap")
    assert "--positive-class" in await flags.all_inner_texts()


async def test_a_saved_page_follows_a_dark_theme_but_prints_light(page):
    await page.set_content(saved_page([toy.report()]))
    await page.emulate_media(color_scheme="dark")
    await expect(page.locator("body")).to_have_css("background-color", "rgb(30, 30, 30)")
    await page.emulate_media(media="print")
    await expect(page.locator("body")).to_have_css("color", "rgb(26, 26, 26)")
