/* "Did you mean": the known name that a mistyped one is closest to. */
#pragma once

/* `names` ends in NULL. NULL only if it is empty. Case is ignored. */
const char *nearest_name(const char *name, const char *const *names);
