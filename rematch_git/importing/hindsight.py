"""The memories and mental models on a Hindsight server. Importing this needs the extra `hindsight`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import aiohttp
from hindsight_client import Hindsight
from hindsight_client_api.exceptions import ApiException

from rematch_git.base.errors import RematchError
from rematch_git.hosts.omp.hindsight_bank import Bank, bank_for
from rematch_git.importing.lesson import Lesson, Store
from rematch_git.rules.files.finding import MOST_PER_SOURCE
from rematch_git.rules.files.markdown import rules_in
from rematch_git.rules.files.project import Project

TIMEOUT_SECONDS = 20

_PAGE = 200
_CIRCUMSTANCES = ("When: ", "Where: ", "Involving: ")
_NOT_WRITTEN_YET = "Generating content..."


def stores(project: Project) -> list[Store]:
    bank = bank_for(project.checkout or project.top, project.top)
    address = urlsplit(bank.url)
    server = f"{address.scheme}://{address.netloc.rpartition('@')[2]}"
    try:
        with Hindsight(bank.url, api_key=bank.token, timeout=TIMEOUT_SECONDS) as client:
            return _stores_in(client, bank)
    except ApiException as error:
        remedies = {
            401: "check omp's `hindsight.apiToken`, or HINDSIGHT_API_TOKEN",
            403: "check omp's `hindsight.apiToken`, or HINDSIGHT_API_TOKEN",
            404: f"check that it is Hindsight, and has the bank {bank.id}",
        }
        remedy = remedies.get(error.status, "try again later")
        raise RematchError(f"hindsight: {server} answered {error.status}; {remedy}") from error
    except (aiohttp.ClientError, OSError) as error:
        cause = f"cannot reach {server} ({type(error).__name__})"
        raise RematchError(
            f"hindsight: {cause}; start the server, or check omp's `hindsight.apiUrl`"
        ) from error
    except (ValueError, TypeError, AttributeError) as error:
        raise RematchError(
            f"hindsight: {server} does not answer as Hindsight does; check the address"
        ) from error


def _stores_in(client: Hindsight, bank: Bank) -> list[Store]:
    def is_ours(item: Any) -> bool:
        """Whether an item has this project's tag or no tag, as omp decides it.

        Older servers ignore our filter.
        """
        return not bank.tag or not item.tags or bank.tag in item.tags

    models = _pages(partial(client.list_mental_models, bank.id, detail="content"))
    found = [
        _store(
            f"mental model {model.id}",
            [replace(Lesson.of(rule), line=None) for rule in rules_in(model.content)],
        )
        for model in filter(is_ours, models)
        if model.content and model.content.strip() != _NOT_WRITTEN_YET
    ]
    listed = _pages(partial(client.list_memories, bank.id, tags=[bank.tag] if bank.tag else None))
    valid = (memory for memory in listed if memory.text and memory.state != "invalidated" and is_ours(memory))
    memories = [_lesson(memory.text) for memory in islice(valid, MOST_PER_SOURCE + 1)]
    store = _store("memories", memories[:MOST_PER_SOURCE])
    if len(memories) > MOST_PER_SOURCE:
        store = replace(store, note=f"hindsight: only the newest {MOST_PER_SOURCE:,} memories were read")
    return [*found, store]


def _pages(fetch: Callable[..., Any]) -> Iterator[Any]:
    offset = 0
    while items := (page := fetch(limit=_PAGE, offset=offset)).items:
        yield from items
        if (offset := offset + len(items)) >= page.total:
            return


def _store(name: str, lessons: list[Lesson]) -> Store:
    return Store(f"omp Hindsight {name}", Path(f"hindsight:{name}"), read=lambda: lessons)


def _lesson(fact: str) -> Lesson:
    """Make a lesson from a fact of the form `what | When: … | Involving: … | why`, leaving out names and
    dates.
    """
    parts = fact.split(" | ")
    labelled = [place for place, part in enumerate(parts) if place and part.startswith(_CIRCUMSTANCES)]
    if not labelled:  # then a bar may be a shell's pipe
        return Lesson(fact).fitted(fact)
    what, why = " | ".join(parts[: labelled[0]]), " | ".join(parts[labelled[-1] + 1 :])
    return Lesson(what, reason=why or None).fitted(what)
