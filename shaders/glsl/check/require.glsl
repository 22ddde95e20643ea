// An assertion with a message of its own, under names that cannot clash with a user's.
#ifndef PASSFLOW_REQUIRE_GLSL
#define PASSFLOW_REQUIRE_GLSL
#extension GL_EXT_debug_printf : enable

// Tells an assertion from a print.
struct PassflowAssertion { bool holds; };

#define PASSFLOW_REQUIRE(condition, message) debugPrintfEXT(message, PassflowAssertion(condition))

#endif
