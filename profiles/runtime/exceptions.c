// clang runs no exit hooks while a C++ exception unwinds the stack; gcc does.
//
// The unwinder asks each frame's "personality routine" whether the frame has a destructor or a
// catch to run. `atpos-prof c++` has the linker send that question here first (--wrap). On a yes,
// all calls inside that frame are over.
#include "profiles/runtime/tracer.h"

#include <unwind.h>

typedef _Unwind_Reason_Code Personality(int version, _Unwind_Action actions,
                                        _Unwind_Exception_Class kind,
                                        struct _Unwind_Exception *exception,
                                        struct _Unwind_Context *context);

Personality __real___gxx_personality_v0;

_Unwind_Reason_Code __wrap___gxx_personality_v0(int version, _Unwind_Action actions,
                                                _Unwind_Exception_Class kind,
                                                struct _Unwind_Exception *exception,
                                                struct _Unwind_Context *context) {
  _Unwind_Reason_Code answer =
      __real___gxx_personality_v0(version, actions, kind, exception, context);
  Tracer *tracer = atpos_tracer;
  if (tracer && answer == _URC_INSTALL_CONTEXT) {
    uintptr_t stack = _Unwind_GetCFA(context);
    Frame *frame = &tracer->frames[1];
    while (frame <= tracer->top && frame->stack >= stack)
      frame++;
    AbandonFrames(tracer, frame);
  }
  return answer;
}
