/* Tilefish, a 2048 engine. docs/c.md says how to build it and link it. */

#ifndef TILEFISH_H
#define TILEFISH_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An engine. One thread may use it at a time, apart from tilefish_stop. Engines share nothing that changes. */
typedef struct tilefish tilefish;

enum {
    TILEFISH_UP = 0,
    TILEFISH_DOWN = 1,
    TILEFISH_LEFT = 2,
    TILEFISH_RIGHT = 3,
    /* No slide is legal. */
    TILEFISH_NONE = -1,
    /* The call was refused. tilefish_error says why, and the engine goes on. */
    TILEFISH_ERROR = -2
};

/* A new engine, or NULL if there is too little memory. */
tilefish *tilefish_new(void);

/* Ends an engine that no other call is using. NULL is allowed. */
void tilefish_free(tilefish *engine);

/* Sets one of the protocol's options, such as "Goal" to "2048". Both are UTF-8. Returns 0 or TILEFISH_ERROR. */
int32_t tilefish_set_option(tilefish *engine, const char *name, const char *value);

/* Searches for about so many milliseconds, and returns a slide, TILEFISH_NONE or TILEFISH_ERROR.
 *
 * `tiles` holds rows * columns values, row by row from the top left, with 0 for empty. Sizes go from 2x2 to 8x8.
 * `risks` is NULL, or four numbers that get each slide's risk of losing, from 0 to 1. That is NaN for an
 * illegal slide, and for all slides under rules that the network did not learn. */
int32_t tilefish_best_move(tilefish *engine, const uint32_t *tiles, int32_t rows, int32_t columns,
                           double milliseconds, double *risks);

/* Makes the search that is under way answer now. Any thread may call it. Later searches are not affected. */
void tilefish_stop(tilefish *engine);

/* Why this thread's last refused call was refused, in UTF-8, or "". It lasts until the next is refused. */
const char *tilefish_error(void);

#ifdef __cplusplus
}
#endif

#endif
