/* One guest at a time through the corridor of 20 inlets. Prints the steps taken. */
#include <stdint.h>
#include <stdio.h>

enum { INLETS = 20, WALKS = 20000 };
enum Place { FORWARD, BACKWARD, INLET, LEAVING };

/* Marsaglia's xorshift, as cheap as a usable generator gets. */
static unsigned quarter(uint64_t *state) {
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    return (unsigned)(*state >> 62);
}

int main(void) {
    uint64_t state = 0x9e3779b97f4a7c15u, steps = 0;
    for (int walk = 0; walk < WALKS; walk++) {
        enum Place place = BACKWARD;
        for (int cell = 0; cell <= INLETS; steps++) {
            unsigned drawn = quarter(&state);
            if (cell == 0 || (place == FORWARD && drawn == 0) || (place == LEAVING && drawn < 2)) {
                cell++;
                place = FORWARD;
            } else if (place == LEAVING || (place == BACKWARD && drawn != 0)) {
                cell--;
                place = BACKWARD;
            } else {
                place = place == INLET ? LEAVING : INLET;
            }
        }
    }
    printf("%llu\n", (unsigned long long)steps);
    return 0;
}
