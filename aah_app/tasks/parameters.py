"""Read and check the JSON Schema that a scenario file gives for a tool's parameters."""

from aah_app.core.scenario import Json
from aah_app.reading.documents import Reader
from aah_app.reading.nodes import Node
from aah_app.reading.problems import closest, folded, quoted, suggestion
from aah_app.tasks.arguments import follow, read_value

_TYPES = ("string", "number", "integer", "boolean", "array", "object", "null")
_PYTHON_TYPES = {"str": "string", "text": "string", "int": "integer", "float": "number", "bool": "boolean"}
_TYPE_NAMES = {name: name for name in _TYPES} | _PYTHON_TYPES | {"list": "array", "dict": "object"}
_SCHEMAS_BY_NAME = ("properties", "$defs", "definitions", "patternProperties")
_SCHEMA_LISTS = ("anyOf", "oneOf", "allOf", "prefixItems")
_SCHEMAS = ("items", "additionalProperties", "not")
_NUMBERS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_COUNTS = ("minItems", "maxItems", "minLength", "maxLength")
_TEXTS = ("description", "title", "format", "$ref")
# Those that are fully checked here. Checking against the meta-schema takes milliseconds a tool, at every start.
_COMMON = (*_TEXTS, *_NUMBERS, "type", "properties", "$defs", "items", "required", "enum", "default", "const")
_KEYWORDS = (*_COMMON, *_SCHEMAS_BY_NAME, *_SCHEMA_LISTS, *_SCHEMAS, *_COUNTS, "pattern", "examples", "uniqueItems")
_RARE = (
    *("example", "contains", "minProperties", "maxProperties", "minContains", "maxContains", "propertyNames"),
    *("additionalItems", "unevaluatedItems", "unevaluatedProperties", "dependentRequired", "$comment"),
)


def read_parameters(node: Node, reader: Reader) -> Json | None:
    """The schema in standard form, or None after noting what is wrong with it."""
    before = len(reader.problems)
    if _lists_parameters_directly(node):
        example = "{type: object, properties: {...}, required: [...]}"
        reader.note(node.place, f"'parameters' is a JSON Schema. Put these under 'properties', as in {example}.")
        return None
    walk = _Walk(reader)
    if reader.read(node, dict, "parameters") is not None:
        walk.schema(node)
    if walk.unusual and len(reader.problems) == before:
        _check_fully(node, reader)
    if len(reader.problems) > before:
        return None
    root = node.plain()
    for schema in walk.seen:
        _read_values(schema, root, reader)
    if root.get("type", "object") != "object":
        reader.note(node.place_of("type"), "The type of 'parameters' must be 'object'.")
    defaults = {"type": "object"} if "$ref" in root else {"type": "object", "properties": {}}
    return None if len(reader.problems) > before else defaults | node.plain()


def _lists_parameters_directly(node: Node) -> bool:
    keys = node.value if isinstance(node.value, dict) else {}
    return bool(keys) and not any(closest(key, ("type", "properties", "$ref", "allOf"), 0.8) for key in keys)


class _Walk:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.seen: list[Node] = []
        self.unusual = False

    def schema(self, node: Node) -> None:
        if isinstance(node.value, bool):
            return
        if not isinstance(node.value, dict):
            self.reader.note(node.place, f"{quoted(node.text)} should be a schema, such as {{type: string}}.")
            return
        self.reader.standardise(node, _KEYWORDS, strict=False)
        node.value = {key: item for key, item in node.value.items() if item.typed != "" or key not in _KEYWORDS}
        self.seen.append(node)
        for key, item in node.value.items():
            self.unusual |= key not in _COMMON
            self._keyword(key, item)

    def _keyword(self, key: str, item: Node) -> None:
        reader = self.reader
        if key == "type":
            for name in item.items_at() if not item.is_single else [item]:
                if (meant := _TYPE_NAMES.get(folded(name.text))) is None:
                    reader.note(name.place, f"{quoted(name.text)} is not a type. {suggestion(name.text, _TYPES)}")
                name.value = meant
        elif key in _SCHEMAS_BY_NAME and isinstance(item.value, dict):
            for inner in item.value.values():
                self.schema(inner)
        elif key in _SCHEMAS_BY_NAME:
            reader.read(item, dict, key)
        elif key in _SCHEMAS or key in _SCHEMA_LISTS:
            is_tuple = key == "items" and isinstance(item.value, list)
            self.unusual |= is_tuple
            for inner in item.items_at() if key in _SCHEMA_LISTS or is_tuple else [item]:
                self.schema(inner)
        elif key.startswith("exclusive") and key in _NUMBERS and isinstance(item.value, bool):
            self.unusual = True  # as in draft 4
        elif key == "required" and isinstance(item.value, bool):
            reader.note(item.place, "'required' is a list of names beside 'properties', as in required: [city].")
        elif key == "required":
            item.value = [Node(name, item.place) for name in dict.fromkeys(reader.read(item, list[str], key) or ())]
        elif key == "enum":
            reader.read(item, list, key)
        elif key in (*_TEXTS, *_NUMBERS, *_COUNTS):
            item.value = reader.read(item, str if key in _TEXTS else float if key in _NUMBERS else int, key)
        elif key not in (*_KEYWORDS, *_RARE) and (close := closest(key, _KEYWORDS, 0.8)):
            reader.note(item.place, f"{quoted(key)} is not a JSON Schema keyword. Did you mean '{close}'?")
        elif key not in _KEYWORDS and item.typed == "":
            reader.note(item.place, f"{quoted(key)} has no value. Inside braces, put text with a comma in quotes.")


def _read_values(node: Node, root: Json, reader: Reader) -> None:
    """What depends on the rest of the schema: references, required names, and the types of listed values."""
    if (reference := node.get("$ref")) and follow(reference.value, root) is None:
        reader.note(reference.place, f"{quoted(reference.text)} points to nothing in this schema. Use #/$defs/NAME.")
    if properties := node.get("properties"):
        for name in node.items_at("required"):
            alike = [known for known in properties.value if folded(known) == folded(name.value)]
            if name.value not in alike and len(alike) == 1:
                name.value = alike[0]
            elif name.value not in alike:
                fix = suggestion(name.value, properties.value)
                reader.note(name.place, f"{quoted(name.value)} is required, but is not in 'properties'. {fix}")
    if kind := node.get("type"):
        for key in ("default", "const"):
            if (value := node.get(key)) and value.value is not None:
                read_value(value, {"type": kind.plain()}, root, reader, key)
        for value in node.items_at("enum"):
            read_value(value, {"type": kind.plain()}, root, reader, "enum")


def _check_fully(node: Node, reader: Reader) -> None:
    from jsonschema import SchemaError

    from aah_app.tools.dialects import check_schema

    try:
        check_schema(node.plain())
    except SchemaError as error:
        reader.note(node.place_of(*error.absolute_path), f"This is not valid in a JSON Schema: {error.message[:200]}.")
