import re
from html.parser import HTMLParser

from rocwise.display.pages import saved_page
from rocwise.display.render import ROWS_ON_SCREEN
from tests.display import toy

PLAIN = "x" * len(toy.MARKUP)


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.elements, self.texts, self.attributes = [], [], []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, [name for name, _ in attrs]))
        self.attributes += attrs

    def handle_data(self, data):
        self.texts.append(data)

    def values(self, attribute):
        return [value for name, value in self.attributes if name == attribute]


def test_text_that_looks_like_markup_changes_no_element():
    plain, odd = (
        Parsed(saved_page([toy.report(text=text)], title=text)) for text in (PLAIN, toy.MARKUP)
    )
    assert odd.elements == plain.elements
    assert odd.texts.count(toy.MARKUP) == plain.texts.count(PLAIN) > 20


def test_a_saved_page_has_everything_and_refers_to_nothing():
    report = toy.report(rows=250)
    page = Parsed(saved_page([report]))
    assert {report.narrative, "Beware of marker."} <= set(page.texts)
    assert report.cards[-1].command in "".join(page.texts)
    assert page.texts.count("249") == 2
    chart_first = ["curve", "overview", "cutoff", "table", "../Other", "note", "method"]
    assert page.values("data-id") == chart_first
    assert not page.values("src") + page.values("href")


def test_a_notebook_shows_the_same_cards_and_says_where_it_cuts_a_table():
    report = toy.report(rows=250)
    cell = Parsed(report._repr_html_())
    assert cell.values("data-id") == Parsed(saved_page([report])).values("data-id")
    assert [name for name, _ in cell.elements].count("svg") == 2
    assert f"The first {ROWS_ON_SCREEN} of 250 rows. A saved report has them all." in cell.texts
    assert "249" not in cell.texts


def test_the_charts_of_a_page_keep_their_own_clip_paths():
    page = Parsed(saved_page([toy.report()]))
    names = page.values("id")
    assert len(set(names)) == len(names) == 2
    assert re.findall(r"url\(#(\w+)\)", " ".join(page.values("clip-path"))) == names
