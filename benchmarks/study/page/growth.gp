# Time against size on log-log axes, where a power law is a straight line and its slope the exponent.
#
# Given, by point:     scale
#        by back end:  legend
#        by both:      seconds, a back end after the other (NaN where there is none)
#        and:          is_wide
#
# Back ends differ in mark and dashes. Colours stand for functions on this page, so none is used.

points = |scale|
legend_height = 24 * |legend|
width = is_wide ? 1040 : 470
height = is_wide ? 460 : 420 + legend_height
set terminal svg size width, height font 'sans-serif' fontscale (is_wide ? 16 : 14) / 12.0 \
    noenhanced background rgb 'white'

set margins screen 84.0 / width, screen (is_wide ? 0.55 : 0.95), \
    screen (is_wide ? 70.0 : 80.0 + legend_height) / height, screen 1 - 20.0 / height
set key at screen (is_wide ? 0.56 : 0.05), (is_wide ? 0.95 : (legend_height + 8.0) / height) \
    left top Left reverse spacing 1.1 maxrows |legend|
set border 3 linecolor rgb '#555555'
set tics nomirror out scale 0.5, 0 textcolor rgb '#333333'
set grid linetype 1 linecolor rgb '#dddddd'
set logscale xy
set xlabel 'scale of the workload (both axes are log)'
set xrange [scale[1] / 1.15:scale[points] * 1.15]
set xtics ()
set for [p = 1:points] xtics add (sprintf('%g', scale[p]) scale[p])
set ytics ()
do for [power = -4:5] {
    set ytics add (power < 0 ? sprintf('%g ms', 1e3 * 10.0**power) : sprintf('%g s', 10.0**power) 10.0**power)
}

least = 1e9
most = 1e-9
do for [i = 1:|seconds|] {
    least = seconds[i] < least ? seconds[i] : least
    most = seconds[i] > most ? seconds[i] : most
}
# Two labelled ticks at least.
set yrange [least / 1.5:(most * 1.5 > least * 100 ? most * 1.5 : least * 100)]

array mark[8] = [7, 4, 9, 12, 11, 6, 5, 8]
Dashes(b) = (b - 1) % 5 + 1
plot for [b = 1:|legend|] scale using (scale[$1]):(seconds[(b - 1) * points + $1]) \
    with linespoints linewidth 2 linecolor rgb '#222222' dashtype Dashes(b) \
    pointtype mark[(b - 1) % |mark| + 1] pointsize 1.2 title legend[b]
