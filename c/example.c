/* Plays a game by Tilefish's slides, and prints its largest tile. */

#include <stdio.h>
#include <stdlib.h>

#include "tilefish.h"

static uint32_t *cell(uint32_t *tiles, int slide, int line, int step) {
    int along = slide == TILEFISH_DOWN || slide == TILEFISH_RIGHT ? 3 - step : step;
    return slide == TILEFISH_UP || slide == TILEFISH_DOWN ? &tiles[4 * along + line] : &tiles[4 * line + along];
}

static void play(uint32_t *tiles, int slide) {
    for (int line = 0; line < 4; line++) {
        int filled = 0;
        uint32_t single = 0;
        for (int step = 0; step < 4; step++) {
            uint32_t tile = *cell(tiles, slide, line, step);
            *cell(tiles, slide, line, step) = 0;
            if (tile == 0) continue;
            if (tile == single) *cell(tiles, slide, line, filled - 1) = 2 * tile;
            else *cell(tiles, slide, line, filled++) = tile;
            single = tile == single ? 0 : tile;
        }
    }
}

int main(void) {
    tilefish *engine = tilefish_new();
    uint32_t tiles[16] = {2}, largest = 0;
    int slide = TILEFISH_ERROR;
    while (engine) {
        int place;
        do place = rand() % 16; while (tiles[place]);
        tiles[place] = rand() % 10 ? 2 : 4;
        slide = tilefish_best_move(engine, tiles, 4, 4, 0.05, NULL);
        if (slide < 0) break;
        play(tiles, slide);
    }
    tilefish_free(engine);
    if (slide == TILEFISH_ERROR) {
        fprintf(stderr, "%s\n", tilefish_error());
        return 1;
    }
    for (int place = 0; place < 16; place++) largest = tiles[place] > largest ? tiles[place] : largest;
    printf("%u\n", (unsigned)largest);
    return 0;
}
