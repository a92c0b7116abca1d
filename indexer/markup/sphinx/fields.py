"""Field lists. Those that document a callable are gathered as Sphinx shows them."""

from collections.abc import Sequence

from indexer.document.cells import as_line
from indexer.document.nodes import code_span, inline_text
from indexer.document.tree import Inline, ItemList, Labelled, Node
from indexer.markup.sphinx.directive import led_by

_GROUPS = {
    "Parameters": "param parameter arg argument",
    "Keyword arguments": "key keyword kwarg kwparam",
    "Variables": "var ivar cvar",
    "Raises": "raises raise except exception throws",
    "Query parameters": "query queryparam qparam",
    "Form parameters": "form formparam fparam",
    "Request JSON object": "<json json jsonparam reqjson reqjsonobj",
    "Request JSON array of objects": "<jsonarr reqjsonarr",
    "Response JSON object": ">json resjson resjsonobj",
    "Response JSON array of objects": ">jsonarr resjsonarr",
    "Request headers": "<header reqheader requestheader",
    "Response headers": ">header resheader responseheader",
    "Status codes": "status statuscode code",
}
_GROUP_OF = {name: group for group, names in _GROUPS.items() for name in names.split()}
_TYPES = ("type", "vartype", "kwtype", "paramtype")
_RENAMED = {"return": "Returns", "returns": "Returns", "rtype": "Return type"}
_RENAMED |= {"yield": "Yields", "yields": "Yields", "ytype": "Yield type", "type": "Type"}


def field_nodes(fields: Sequence[tuple[Inline, list[Node]]]) -> list[Node]:
    split = [(inline_text(label).replace("`", "").split() or [""], label, body) for label, body in fields]
    documented = {words[-1] for words, _, _ in split if words[0] in _GROUP_OF and words[1:]}
    types = {words[-1]: as_line(body) for words, _, body in split if words[0] in _TYPES and words[1:]}
    nodes: list[Node] = []
    groups: dict[str, ItemList] = {}
    for (field, *rest), label, body in split:
        if field in _GROUP_OF and rest:
            group = _GROUP_OF[field]
            if group not in groups:
                groups[group] = ItemList([])
                nodes.append(Labelled([group], [groups[group]]))
            groups[group].items.append(_item(rest, types, body))
        elif field != "meta" and not (field in _TYPES and rest and rest[-1] in documented):
            nodes.append(Labelled([_RENAMED[field]] if field in _RENAMED and not rest else label, body))
    return nodes


def _item(words: list[str], types: dict[str, Inline], body: list[Node]) -> list[Node]:
    """The name is the last word. Its type is in a field of its own, or is the words before it."""
    *type_words, name = words
    stated = types.get(name) or [" ".join(type_words)]
    lead: Inline = [code_span(name), *([" (", *stated, ")"] if any(stated) else [])]
    return led_by([*lead, ":"] if body else lead, body)
