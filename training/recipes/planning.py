"""Fitting a recipe to the files that came with it, before any work is done."""

from phrasevec.errors import UserError
from phrasevec.progress import say
from training.recipes.recipe import Composer, CorpusRecipe
from training.recipes.supervision import Labelled

_SOURCES = {"ranking": "--pairs with paraphrases", "binary": "--pairs with ratings", "choice": "--choices"}


def plan(recipe: CorpusRecipe, labelled: Labelled, *, scoring: bool) -> list[Composer]:
    """Objectives with no examples are left out, and so are composers that would be neither served nor scored."""
    if unused := sorted(labelled.objectives - recipe.objectives):
        raise UserError(f"{_SOURCES[unused[0]]} needs the objective {unused[0]}, which this recipe has in no step")
    missing = [name for name in _SOURCES if name in recipe.objectives - labelled.objectives]
    for name in missing:
        say(f"{name}: left out, as it needs {_SOURCES[name]}")
    planned = []
    for composer in recipe.composers:
        kept = ((step, [name for name in step.objectives if name not in missing]) for step in composer.steps)
        steps = [step.model_copy(update={"objectives": names}) for step, names in kept if names]
        if composer.steps and not steps:
            raise UserError(f"the composer {composer.name} needs {_SOURCES[composer.steps[0].objectives[0]]}")
        if composer.is_served or scoring:
            planned.append(composer.model_copy(update={"steps": steps}))
        else:
            say(f"{composer.name}: left out, as it cannot be served and there is no --test or --benchmarks")
    return planned
