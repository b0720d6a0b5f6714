"""The cause and the remedy of each way in which a request to Hugging Face can fail."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import TYPE_CHECKING

from ssa_core.common.errors import SSAError, quoted

if TYPE_CHECKING:
    from huggingface_hub.errors import HfHubHTTPError


@contextmanager
def explain_hub_errors(name: str) -> Iterator[None]:
    """Turn a failure to download the model `name` into an SSAError."""
    from huggingface_hub.errors import HfHubHTTPError

    try:
        yield
    except SSAError:
        raise
    except Exception as error:  # the hub's client lets through whatever its HTTP library raises
        for cause in (error, error.__cause__):  # it wraps some refusals as a bad connection
            if isinstance(cause, HfHubHTTPError):
                raise SSAError(_explain_refusal(cause, name)) from error
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise SSAError(
            f"Could not download {quoted(name, 100)}: {quoted(reason, 160)}. Check the connection "
            "and the free space, and try again; or give a folder that has the model."
        ) from error


def _explain_refusal(error: "HfHubHTTPError", name: str) -> str:
    from huggingface_hub.errors import EgressLimitError, GatedRepoError

    status, model = error.response.status_code, quoted(name, 100)
    answer = quoted(f"{status} {error.server_message or error.response.reason_phrase}", 160)
    has_token = "authorization" in error.response.request.headers
    # Without a token, 401 is also the answer for a model that is gated or does not exist.
    if has_token and status == HTTPStatus.UNAUTHORIZED:
        return (
            f"Hugging Face rejects this machine's token, with {answer}, so {model} was not "
            "downloaded. Replace or unset HF_TOKEN if it is set, or run: hf auth login --force"
        )
    if isinstance(error, GatedRepoError):
        return (
            f"{model} is gated: its owner decides who may download it. Ask for access on its "
            "page on Hugging Face, and log in to that account here with: hf auth login"
        )
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        login = "" if has_token else " The limit is higher after: hf auth login"
        return (
            f"This machine has reached Hugging Face's rate limit, so {model} was not downloaded. "
            f"Wait five minutes, and try again.{login}"
        )
    if isinstance(error, EgressLimitError):
        return (
            f"This machine has used up its download allowance on Hugging Face: {answer}. Wait "
            f"until it is renewed, or give a folder that has {model}."
        )
    if has_token and status == HTTPStatus.FORBIDDEN:
        return (
            f"This machine's token may not read {model}: {answer}. Give it that permission in "
            "your settings on Hugging Face."
        )
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
        return (
            f"There is no folder {model}, and Hugging Face has no such model that this machine "
            "may read. Check the name, which is written as owner/model."
        )
    return f"Could not download {model}: Hugging Face answered {answer}. Try again later."
