"""The rows of a pinned model, which stay as they were when the visitor's own data changes."""

from typing import NamedTuple

from playground.data.split_dataset import SplitDataset
from playground.ui.state.settings import Settings
from playground.ui.state.user_data import UserData, get_split_dataset
from playground.utils.messages import Message

# Only the session has these rows. This URL parameter stops another from fitting the pin to others.
EXPIRY_PARAMETER = "pin_expires"
EXPIRY_NOTICE = Message("The pinned model was removed, because it used earlier points.")


class PinnedRows(NamedTuple):
    pin: Settings
    dataset: SplitDataset


def retain_pinned_rows(
    pin: Settings, retained: SplitDataset | None, before: UserData, after: UserData
) -> PinnedRows | None:
    """Return the rows of `pin`, or None if the user data `after` a change still gives them."""
    dataset = retained or get_split_dataset(before, pin.config.data)
    is_unchanged = dataset.cache_key == get_split_dataset(after, pin.config.data).cache_key
    # A pin with no model is waiting for its data, such as the file that goes with a link.
    return None if is_unchanged or len(dataset.class_counts) < 2 else PinnedRows(pin, dataset)
