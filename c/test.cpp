// Each promise of the header, from C++ and on a thread with a small stack, as games have.

#include <pthread.h>

#include <atomic>
#include <cassert>
#include <cmath>
#include <cstring>
#include <thread>

#include "tilefish.h"

static const uint32_t TRAP[] = {16, 4, 8, 8, 32, 2, 16, 2, 2, 32, 8, 32, 64, 2, 2048, 16};
static const uint32_t OPEN[] = {2, 0, 0, 0, 0, 4, 0, 0, 0, 16, 8, 0, 1024, 256, 32, 2};

static bool refused(int32_t result, const char *cause) {
    return result == TILEFISH_ERROR && std::strstr(tilefish_error(), cause);
}

static void *check(void *) {
    tilefish *engine = tilefish_new();
    double risks[4];
    assert(engine && !*tilefish_error());
    assert(tilefish_best_move(engine, TRAP, 4, 4, 100, risks) == TILEFISH_LEFT);
    assert(std::isnan(risks[TILEFISH_UP]) && risks[TILEFISH_LEFT] < risks[TILEFISH_RIGHT] && risks[TILEFISH_RIGHT] > 0.99);

    const uint32_t over[] = {2, 4, 4, 2}, wide[] = {2, 4, 8, 0, 0, 0}, three[] = {2, 3, 0, 0}, huge[] = {1u << 31, 0, 0, 0};
    assert(tilefish_best_move(engine, over, 2, 2, 1, risks) == TILEFISH_NONE);
    assert(tilefish_best_move(engine, wide, 2, 3, 1, risks) == TILEFISH_DOWN && std::isnan(risks[TILEFISH_DOWN]));
    assert(refused(tilefish_best_move(engine, three, 2, 2, 1, risks), "tiles[1] is 3"));
    assert(refused(tilefish_best_move(engine, huge, 2, 2, 1, nullptr), "too large for 2x2"));
    assert(refused(tilefish_best_move(engine, OPEN, -4, 4, 1, nullptr), "this is -4x4"));
    assert(refused(tilefish_best_move(engine, OPEN, 4, 4, NAN, nullptr), "milliseconds"));
    assert(refused(tilefish_best_move(engine, nullptr, 4, 4, 1, nullptr), "tiles are NULL"));
    assert(refused(tilefish_best_move(nullptr, OPEN, 4, 4, 1, nullptr), "engine is NULL"));
    assert(refused(tilefish_set_option(engine, "Gaol", "8"), "unknown option"));
    assert(refused(tilefish_set_option(engine, "Goal", nullptr), "value is NULL"));
    assert(refused(tilefish_set_option(engine, "\xff", "8"), "not UTF-8"));

    std::atomic<bool> answered{false};
    std::thread stopper([&] {
        while (!answered) std::this_thread::sleep_for(std::chrono::milliseconds(300)), tilefish_stop(engine);
    });
    assert(tilefish_best_move(engine, OPEN, 4, 4, 3.6e6, nullptr) >= 0);
    answered = true;
    stopper.join();

    assert(tilefish_set_option(engine, "FourChance", "50") == 0);
    assert(tilefish_best_move(engine, TRAP, 4, 4, 1, risks) == TILEFISH_LEFT && std::isnan(risks[TILEFISH_LEFT]));
    // With one placement expected, a search gets as deep as any can.
    assert(tilefish_set_option(engine, "Spawner", "path") == 0);
    assert(tilefish_best_move(engine, OPEN, 4, 4, 500, nullptr) >= 0);
    tilefish_stop(nullptr);
    tilefish_free(nullptr);
    tilefish_free(engine);
    return nullptr;
}

int main() {
    pthread_attr_t small;
    pthread_t thread;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 512 << 10);
    return pthread_create(&thread, &small, check, nullptr) || pthread_join(thread, nullptr);
}
