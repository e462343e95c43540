//! A native field for a date or a time, or one in segments. Other pickers look like any field until they are tried.

use super::{Content, Deed, Kind, Occasion, Way, plain};

pub const TYPE: Way = Way::new("dateField.type", "typing in its format");
pub const PICK: Way = Way::new("dateField.pick", "its calendar");
pub const ENTER: Way = Way::new("dateField.enter", "the usual formats");

const DAY: Way = Way::new("dateField.expectDate", "the date in another format");
pub const THAT_DAY: Way = DAY.when(|occasion| occasion.is_spelled_date() && !occasion.is_negative);
/// It comes first, since the words alone would differ from the same day in another format.
pub const NOT_THAT_DAY: Way = DAY.when(|occasion: &Occasion| occasion.is_spelled_date() && occasion.is_negative);

pub const KIND: Kind = Kind {
    is_listed: |page, at, _| {
        let is_native = matches!(page[at].kind.as_str(), "date" | "time" | "month" | "datetime-local");
        // A field in segments may have an input of its own, for its label and its form.
        let is_proxy = page[at].inert && page.parent(at).is_some_and(|above| page.has_segments(above));
        is_native || is_proxy || page.has_segments(at)
    },
    ways: &[
        (Deed::Fill, &[TYPE, PICK]),
        (Deed::Clear, &[TYPE]),
        (Deed::Select, &[TYPE, PICK]),
        (Deed::Read, &[NOT_THAT_DAY, plain::VALUE, THAT_DAY]),
    ],
    content: Content::ShownValue,
    ..plain::KIND
};
