/* Reading a launch file: what its parts share. */
#pragma once

#include "sim/launch/abi.h"
#include "sim/launch/buffer.h"

typedef struct LaunchReader {
    Json json;
    Launch *launch;
    const char *default_kernel; /* --function, or NULL */
    const char **type_names;
    const char **argument_keys; /* all that an argument may have: the types' names and more */
} LaunchReader;

/* The keys of each kind of object, ending in NULL. configs/launch.schema.json lists the same. */
extern const char *const launch_keys[], *const buffer_keys[], *const init_keys[], *const expect_keys[];
extern const char *const *const dispatch_keys;

/* The caller frees the list and not the names. */
const char **argument_key_list(void);

/* The path that `node` gives, taken from the launch file's folder. The caller frees it. NULL on failure. */
char *read_path(const LaunchReader *reader, const cJSON *node);

/* The bytes of the file at `path`, which `node` names. NULL on failure. */
GBytes *read_named_file(const LaunchReader *reader, const cJSON *node, const char *path);

bool read_buffers(const LaunchReader *reader, const cJSON *buffers);

/* These two fill a buffer as `init` says. */
bool read_iota(const Json *json, const cJSON *iota, const Buffer *buffer);
bool read_random(const Json *json, const cJSON *seed, const cJSON *range, const Buffer *buffer);

/* The kernel's name or glob for one item of `launches`, or for the whole file; NULL if there is none. */
bool read_kernel_name(const LaunchReader *reader, const cJSON *item, const char **glob, Span *at);
bool read_dispatch(const LaunchReader *reader, const cJSON *item);

bool read_registers(const LaunchReader *reader, const cJSON *registers, Dispatch *dispatch);

/* `texel`, `attributes` and `lds_init`; each may be NULL. */
bool read_texel(const LaunchReader *reader, const cJSON *texel, Dispatch *dispatch);
bool read_lds_contents(const LaunchReader *reader, const cJSON *attributes, const cJSON *lds_init, Dispatch *dispatch);

typedef enum ArgumentKind { ARGUMENT_NUMBER, ARGUMENT_BUFFER, ARGUMENT_LDS, ARGUMENT_STRUCT } ArgumentKind;

typedef struct Argument {
    ArgumentKind kind;
    GByteArray *bytes;
    uint32_t alignment;
    const ElementType *type; /* of a number */
    uint64_t extent;         /* the bytes from a pointer on: to its buffer's end, or of its LDS */
} Argument;

void argument_clear(Argument *argument);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Argument, argument_clear)

/* An argument that stands alone, and so has no `at`; or a list of them, laid out as a C struct. */
bool read_argument(const LaunchReader *reader, const cJSON *node, Argument *argument);
bool read_struct(const LaunchReader *reader, const cJSON *list, Argument *argument);

/* The kernel's whole argument block, or NULL on failure. `args` may be NULL; `owner` then places the message.
 * Adds the LDS of `lds` arguments to the dispatch's. */
GByteArray *read_kernel_arguments(const LaunchReader *reader, const cJSON *owner, const cJSON *args,
                                  Dispatch *dispatch);
