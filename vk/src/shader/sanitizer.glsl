// Follows a kernel whose `main` has been renamed. `sanitizer.rs` puts calls of these functions around its accesses.
// An invocation keeps only its first finding, and reports that as it ends, so that a check needs no branch.
#undef main
#include <passflow/../check/record.glsl>

// For each block: twice the start of its shadow, plus one if it is a transient.
uniform PassflowCheckPass { uint inspection; uvec4 blocks[15]; } passflow_check_pass;
// For each word that the pass may write: zero, or the tag of the last invocation that has.
buffer PassflowCheckShadow { uint passflow_check_shadow[]; };

const uint PASSFLOW_NO_SITE = ~0u;
const uint PASSFLOW_GROUP_SIZE = gl_WorkGroupSize.x * gl_WorkGroupSize.y * gl_WorkGroupSize.z;

uint passflow_site = PASSFLOW_NO_SITE, passflow_element = 0;
// A tag is the invocation's number plus one, and above that how many barriers it has passed.
uint passflow_invocation, passflow_invocation_bits, passflow_barriers = 0;

void passflow_check_note(const bool is_faulty, const uint site, const uint element) {
    bool is_first = is_faulty && passflow_site == PASSFLOW_NO_SITE;
    passflow_site = is_first ? site : passflow_site;
    passflow_element = is_first ? element : passflow_element;
}

uint passflow_check_block(const uint slot) {
    // Adding this zero keeps Mesa 22's lavapipe from inlining the uniform, on which it can crash.
    return slot < 60 ? passflow_check_pass.blocks[slot / 4][slot % 4] + uint(passflow_invocation == ~0u) : ~1u;
}

// Returns an index that can do no harm.
uint passflow_check_index(const uint site, const uint index, const uint count) {
    passflow_check_note(index >= count, site, index);
    return index < count ? index : 0;
}

// A value that is written in part may be moved as a whole, so both its `first` word and its `last` must be poison.
void passflow_check_read(const uint site, const uint slot, const uint word, const uint first, const uint last) {
    bool is_poison = uvec2(first, last) == uvec2(PASSFLOW_POISON);
    passflow_check_note(is_poison && passflow_check_block(slot) % 2 == 1, site, word);
}

void passflow_check_write(const uint site, const uint slot, const uint word, const uint words) {
    uint most_barriers = ~0u >> passflow_invocation_bits, barriers = min(passflow_barriers, most_barriers);
    uint tag = barriers << passflow_invocation_bits | passflow_invocation + 1;
    uint start = passflow_check_block(slot) / 2 + word, end = min(start + words, passflow_check_shadow.length());
    for (uint at = start; at < end; at++) {
        uint last = atomicExchange(passflow_check_shadow[at], tag);
        uint other = bitfieldExtract(last, 0, int(passflow_invocation_bits)) - 1;
        bool is_ordered = other / PASSFLOW_GROUP_SIZE == passflow_invocation / PASSFLOW_GROUP_SIZE
            && (last >> passflow_invocation_bits != barriers || barriers == most_barriers);
        passflow_check_note(last != 0 && other != passflow_invocation && !is_ordered, site, word);
    }
}

void passflow_check_float(const uint site, const uint word, const uint bits) {
    passflow_check_note(passflow_is_non_finite(bits) && bits != PASSFLOW_POISON, site, passflow_non_finite_at(word, bits));
}

void passflow_check_sum(const uint site, const uint word, const uint before, const uint term) {
    uint after = before + term;
    passflow_check_note(int((before ^ after) & (term ^ after)) < 0, site, word);
}

void passflow_check_assertion(const uint site, const bool holds) {
    passflow_check_note(!holds, site, passflow_invocation);
}

void passflow_check_barrier() {
    passflow_barriers++;
}

void passflow_check_put(const uint start, const uint index, const uint word) {
    if (start + index < passflow_check_record.length()) passflow_check_record[start + index] = word;
}

// Opens a line of the log. Returns where its `words` go.
uint passflow_check_print(const uint site, const uint words) {
    uint capacity = passflow_check_record.length() - PASSFLOW_LOG;
    if (passflow_check_record[PASSFLOW_LOG_LENGTH] >= capacity) return passflow_check_record.length();
    uint start = PASSFLOW_LOG + atomicAdd(passflow_check_record[PASSFLOW_LOG_LENGTH], words + 2);
    passflow_check_put(start, 0, passflow_check_pass.inspection);
    passflow_check_put(start, 1, site);
    return start + 2;
}

void main() {
    uvec3 group = gl_WorkGroupID, counts = gl_NumWorkGroups;
    passflow_invocation = (group.x + counts.x * (group.y + counts.y * group.z)) * PASSFLOW_GROUP_SIZE + gl_LocalInvocationIndex;
    passflow_invocation_bits = min(findMSB(counts.x * counts.y * counts.z * PASSFLOW_GROUP_SIZE) + 1, 31);
    passflow_main();
    if (passflow_site != PASSFLOW_NO_SITE) passflow_report(passflow_check_pass.inspection, passflow_site, passflow_element);
    // The compiler drops a function that nothing calls.
    if (counts.x == 0 && counts.x == 1) {
        passflow_check_read(0, 0, 0, 0, passflow_check_index(0, 0, 0));
        passflow_check_write(0, 0, 0, passflow_check_print(0, 0));
        passflow_check_float(0, 0, 0), passflow_check_sum(0, 0, 0, 0);
        passflow_check_assertion(0, true), passflow_check_barrier();
    }
}
