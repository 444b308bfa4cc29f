// A traced linker should show its passes and the functions that the study is about. Small static
// functions are ATPOS_HELPER; this is the same for one that is called from other files.
#ifndef LINKER_SUPPORT_UNTRACED_H
#define LINKER_SUPPORT_UNTRACED_H

#define UNTRACED __attribute__((no_instrument_function))

// The same, for a function that visits every symbol or relocation. All its helpers are inlined.
#define INNER_LOOP __attribute__((no_instrument_function, flatten))

#endif
