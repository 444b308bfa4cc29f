# The tables of index.txt as six panels on log-log axes. Given: back_ends, their number.

set terminal svg size 1000, 800 font 'sans-serif,13' noenhanced background rgb 'white'
set multiplot layout 2, 3 margins 0.07, 0.96, 0.09, 0.86 spacing 0.09, 0.19

# Okabe and Ito's colours, which differ for colour-blind readers too; and so do the marks.
array colour[7] = ['#999999', '#E69F00', '#D55E00', '#009E73', '#0072B2', '#CC79A7', '#000000']
array mark[7] = [2, 1, 7, 9, 5, 12, 10]
do for [b = 1:7] {
    set linetype b linecolor rgb colour[b] pointtype mark[b] pointsize 0.7 linewidth 2
}
set linetype cycle 7

set border 3 linecolor rgb '#555555'
set tics nomirror out scale 0.5, 0
set grid linetype 1 linewidth 1 linecolor rgb '#e4e4e4'
set logscale xy
set yrange [1:*]
set ytics ('1 ns' 1, '10 ns' 10, '100 ns' 1e2, '1 µs' 1e3, '10 µs' 1e4, '100 µs' 1e5, \
    '1 ms' 1e6, '10 ms' 1e7, '100 ms' 1e8)
set offsets graph 0.03, graph 0.03, 0, 0
set autoscale xfix

lines = "for [b = 1:back_ends] 'index.txt' index experiment using 1:b + 1 " . \
    "with linespoints linetype b title columnheader(b + 1)"

set xlabel 'items' offset 0, 0.6
set xtics ('1,000' 1e3, '10,000' 1e4, '100,000' 1e5, '1 million' 1e6)
set key at screen 0.98, 0.99 right top maxrows 1 reverse Left samplen 2.5
set label 1 'Time of one operation' at screen 0.02, 0.975
set title "find, in order\n6-byte window, an item in 12 bytes"
experiment = 'find-in-order'
plot @lines

unset key
unset label
set title "cut, at random\n2 bytes"
experiment = 'cut'
plot @lines

set title "join\n100 sections, last to first"
experiment = 'join'
plot @lines

set title "find, at random\n6-byte window, an item in 12 bytes"
experiment = 'find-at-random'
plot @lines

set yrange [9:*]
set xtics ('4' 4, '64' 64, '1,024' 1024, '16,384' 16384)
set xlabel 'bytes in the window'
set title "find, by width of window\n1,000 items, one in 16,384 bytes"
experiment = 'find-by-window'
plot @lines

set xlabel 'bytes from item to item'
set title "find, by density\n1,000 items, up to the next one"
experiment = 'find-by-spacing'
plot @lines

unset multiplot
