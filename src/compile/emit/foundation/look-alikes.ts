// Letters that a person takes for one another, as the classes of a pattern.
export const LOOK_ALIKES = [
  "[\\x27\\u2018\\u2019]",
  "[\\x22\\u201C-\\u201E]",
  "[-\\u2010-\\u2015\\u2212]",
];
