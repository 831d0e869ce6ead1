# heap_sizer.py PID > run.csv; gnuplot -c heap_sizer.gnuplot run.csv 0.15 > run.svg
set terminal svg size 760,480 font "sans-serif,13" background "white"
set datafile separator ","
set multiplot layout 2,1
set border 3
set tics nomirror
set grid ytics linecolor "#dddddd" linetype 1
set lmargin 10
set yrange [0:*]
set key bottom right horizontal

set ylabel "GC share of CPU, %"
set ytics 5
plot ARG1 skip 1 using 1:($2 * 100) with lines linewidth 2 linecolor "#0072b2" notitle, \
    ARG2 * 100 dashtype 2 linecolor "black" title "target"

set ylabel "SoftMaxHeapSize, MiB"
set ytics autofreq
set xlabel "seconds"
plot ARG1 skip 1 using 1:3 with steps linewidth 2 linecolor "#d55e00" notitle
unset multiplot
