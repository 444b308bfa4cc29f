# The study's main picture: each step's time on a log scale, and what that time is made of.
#
# Given, by step:      name, seconds (NaN if it has none), time_label
#        by function:  function_name, paint, ink (shows on the paint); the last is the rest
#        by both:      share, a step after the other
#        and:          headline, footnote, is_wide (the panels side by side, or one above the other)
#
# Everything is placed in pixels from the top left corner.

rows = |name|
functions = |function_name|

width = is_wide ? 1120 : 470
font_size = is_wide ? 16 : 14
character = 0.6 * font_size
row_height = is_wide ? 42 : 40
panel_height = rows * row_height
legend_columns = is_wide ? 4 : 2
legend_line = 26

longest = 0
do for [i = 1:rows] { longest = strlen(name[i]) > longest ? strlen(name[i]) : longest }
gutter = 24 + longest * character * 1.15

time_left = gutter
time_right = is_wide ? 520 : width - 24
time_top = (headline eq '' ? 44 : 100)
share_left = is_wide ? 560 : gutter
share_right = width - 28
share_top = is_wide ? time_top : time_top + panel_height + 84
legend_top = share_top + panel_height + 60
footnote_top = legend_top + legend_line * ceil(1.0 * functions / legend_columns) + 4
height = footnote_top + (footnote eq '' ? 0 : 20)

set terminal svg size width, height font 'sans-serif' fontscale font_size / 12.0 \
    noenhanced background rgb 'white'
X(pixels) = 1.0 * pixels / width
Y(pixels) = 1 - 1.0 * pixels / height
Fits(words, pixels) = strlen(words) * character + 6 <= pixels

set multiplot
unset key
set border 1 linecolor rgb '#555555'
set xtics nomirror out scale 0.5, 0 textcolor rgb '#333333'
unset ytics
set yrange [rows + 0.5:0.5]

# The times.

least = 1e9
most = 1e-9
do for [i = 1:rows] {
    if (seconds[i] == seconds[i]) {
        least = seconds[i] < least ? seconds[i] : least
        most = seconds[i] > most ? seconds[i] : most
    }
}
if (least > most) { least = 1; most = 1 }
first_power = floor(log10(least / 4.0))
last_power = log10(most) + 0.1 > first_power + 3 ? log10(most) + 0.1 : first_power + 3
set xrange [first_power:last_power]
set xtics ()
stride = Fits('100 ms', (time_right - time_left) / (last_power - first_power)) ? 1 : 2
do for [power = first_power:floor(last_power):stride] {
    set xtics add (power < 0 ? sprintf('%g ms', 1e3 * 10.0**power) : sprintf('%g s', 10.0**power) power)
}
set grid xtics linetype 1 linecolor rgb '#e8e8e8'

set label headline at screen X(14), Y(32) font 'sans-serif Bold,15'
set label footnote at screen X(14), Y(footnote_top) font ',11' textcolor rgb '#555555'
set label 'Link time (log scale) and gain' \
    at screen X(is_wide ? time_left : 14), Y(time_top - 18) font 'sans-serif Bold'
do for [i = 1:rows] {
    set label name[i] at graph 0, first i right offset -0.8, 0 font 'sans-serif Bold'
    if (seconds[i] == seconds[i]) {
        set object rectangle from first_power, i + 0.08 to log10(seconds[i]), i + 0.38 front \
            fillcolor rgb '#39424e' fillstyle solid noborder
    }
    set label time_label[i] at first_power, i - 0.2 left front font ',11'
}
set margins screen X(time_left), screen X(time_right), \
    screen Y(time_top + panel_height), screen Y(time_top)
plot 0 with lines linetype nodraw

# The shares. Each function has a letter as well as a colour, for eyes and printers without colour.

unset object
unset label
unset grid
set xrange [0:1]
set xtics ('0' 0, '25%%' 0.25, '50%%' 0.5, '75%%' 0.75, '100%%' 1)
set label 'Which functions take that time' \
    at screen X(is_wide ? share_left : 14), Y(share_top - 18) font 'sans-serif Bold'
if (!is_wide) {
    set for [i = 1:rows] label name[i] at graph 0, first i right offset -0.8, 0 font 'sans-serif Bold'
}
Letter(f) = f < functions ? 'ABCDEFGHIJKL'[f:f] : ''
small = 0.85
do for [i = 1:rows] {
    start = 0
    do for [f = 1:functions] {
        part = share[(i - 1) * functions + f]
        room = part * (share_right - share_left)
        if (room >= 1) {
            set object rectangle from start, i - 0.38 to start + part, i + 0.38 \
                fillcolor rgb paint[f] fillstyle solid border rgb 'white' linewidth 1
        }
        caption = sprintf('%s %.0f%%', function_name[f], 100 * part)
        if (!Fits(caption, room / small)) { caption = function_name[f] }
        if (!Fits(caption, room / small)) { caption = sprintf('%s %.0f%%', Letter(f), 100 * part) }
        if (!Fits(caption, room / small)) { caption = Letter(f) }
        if (Fits(caption, room / small)) {
            set label caption at start + part / 2.0, i center front textcolor rgb ink[f] \
                font sprintf(',%g', 12 * small)
        }
        start = start + part
    }
}
do for [f = 1:functions] {
    x = 14 + (f - 1) % legend_columns * (width - 14) / legend_columns
    y = legend_top + (f - 1) / legend_columns * legend_line
    set object rectangle from screen X(x), Y(y - 10) to screen X(x + 24), Y(y + 10) noclip \
        fillcolor rgb paint[f] fillstyle solid noborder
    set label Letter(f) at screen X(x + 12), Y(y) center front font ',10.5' textcolor rgb ink[f]
    set label function_name[f] at screen X(x + 30), Y(y) font ',11'
}
set margins screen X(share_left), screen X(share_right), \
    screen Y(share_top + panel_height), screen Y(share_top)
plot 0 with lines linetype nodraw
unset multiplot
