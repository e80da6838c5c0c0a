/** What `--ask` spends at most, unless the user says otherwise. `seconds` is for each request. */
export const ASK_LIMITS = { sessions: 10, tokens: 400_000, seconds: 600 };
