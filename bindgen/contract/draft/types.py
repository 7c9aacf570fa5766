"""What has been guessed of the library's types, on which the guesses about its functions rest."""

from bindgen.contract.draft.handles import Handles
from bindgen.contract.draft.structs import Structs
from bindgen.contract.draft.survey import Survey


class Types:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.handles = Handles(survey)
        self.structs = Structs(survey, self.handles)
