"""pydantic's findings, in words that name the place and the remedy."""

from pydantic import ValidationError

from phrasevec.errors import InputError

UNION_TAGS = ("<text>", "<tokens>")


def input_error(error: ValidationError) -> InputError:
    finding = error.errors(include_url=False, include_input=False)[0]
    steps = (step for step in finding["loc"] if step not in UNION_TAGS)
    param = "".join(f"[{step}]" if isinstance(step, int) else f".{step[:40]}" for step in steps).lstrip(".")
    message = finding["msg"].removeprefix("Value error, ")
    match finding["type"]:
        case "missing":
            message = "this field is required"
        case "model_type" | "dict_type":
            message = "expected a JSON object" if param else "the body must be a JSON object"
    return InputError(message[0].lower() + message[1:], param=param or None)
