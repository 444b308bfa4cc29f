// Student's t distribution: how far a mean may lie from the truth when its standard error is itself
// estimated from few values.
#ifndef PROFILES_ANALYSIS_STUDENT_H
#define PROFILES_ANALYSIS_STUDENT_H

// The truth lies within this many standard errors, to either side, with the given confidence.
// `degrees` of freedom are at least 1, need not be whole, and may be INFINITY.
double StudentQuantile(double confidence, double degrees);

#endif
