"""Just enough of an HTML tree to find elements by tag and attribute."""

from html.parser import HTMLParser

_VOID = {"br", "hr", "img", "input", "link", "meta"}


class Element:
    def __init__(self, tag, attributes):
        self.tag, self.attributes, self.children = tag, dict(attributes), []

    def __getitem__(self, name):
        return self.attributes[name]

    @property
    def text(self):
        return " ".join(self._raw_text().split())

    def _raw_text(self):
        return "".join(c if isinstance(c, str) else c._raw_text() for c in self.children)

    def all(self, tag=None, **attributes):
        """An underscore in an attribute's name stands for a hyphen."""
        wanted = {name.replace("_", "-"): value for name, value in attributes.items()}
        return [
            element
            for element in self._descendants()
            if tag in (None, element.tag) and wanted.items() <= element.attributes.items()
        ]

    def one(self, tag=None, **attributes):
        found = self.all(tag, **attributes)
        assert len(found) == 1, f"{len(found)} elements match {tag} {attributes}"
        return found[0]

    def _descendants(self):
        for child in self.children:
            if isinstance(child, Element):
                yield child
                yield from child._descendants()


class _TreeBuilder(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element(None, {})]

    def handle_starttag(self, tag, attrs):
        element = Element(tag, attrs)
        self.open[-1].children.append(element)
        if tag not in _VOID:
            self.open.append(element)

    def handle_endtag(self, tag):
        if tag not in _VOID:
            assert self.open.pop().tag == tag, f"</{tag}> closes something else"

    def handle_data(self, data):
        self.open[-1].children.append(data)


def parse(html):
    builder = _TreeBuilder()
    builder.feed(html)
    builder.close()
    return builder.open[0]


def region(response, element_id):
    """The part with this id in a whole page, or the htmx partial that is aimed at it."""
    tree = parse(response.text)
    return (tree.all(id=element_id) or [tree.one(hx_target=f"#{element_id}")])[0]
