// Runs a gnuplot script on data.
//
// A script is a file of its own, and gets its data as variables and arrays that are set before it.
// Text reaches it in single quotes, within which gnuplot expands and runs nothing.
#ifndef BENCHMARKS_STUDY_GNUPLOT_H
#define BENCHMARKS_STUDY_GNUPLOT_H

#include <glib.h>

typedef struct PlotData PlotData;

PlotData *NewPlotData(void);
void FreePlotData(PlotData *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlotData, FreePlotData)

void SetPlotNumber(PlotData *data, const char *variable, double number);
void SetPlotText(PlotData *data, const char *variable, const char *text);

// These add an element to an array, which starts with its first.
void PushPlotNumber(PlotData *data, const char *array, double number);
void PushPlotText(PlotData *data, const char *array, const char *text);

// An <svg> element, which also stands alone as a file, or NULL. `title` is what a screen reader
// says. Needs the scratch folder.
char *DrawPlot(const char *script, const PlotData *data, const char *title, GError **error);

#endif
