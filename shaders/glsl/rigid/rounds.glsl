// A solve that goes on in rounds, for the islands that ask for more. Define `ASKS` to do so.
readonly buffer Roots { uint roots[]; };
// The rounds that were over before this one, and at each root those that its island has asked for.
readonly buffer Done { float done; };
#ifdef ASKS
buffer Rounds { uint rounds[]; };
buffer AnyUnsolved { uint any_unsolved; };

// An island that has sat a round out takes no more, so none depends on how long others take.
void ask_for_round(uint root, uint taken) {
    if (atomicCompSwap(rounds[root], taken, taken + 1) == taken) atomicOr(any_unsolved, 1);
}
#else
readonly buffer Rounds { uint rounds[]; };
#endif
