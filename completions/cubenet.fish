# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_cubenet_global_optspecs
    string join \n h/help V/version
end

function __fish_cubenet_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_cubenet_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_cubenet_using_subcommand
    set -l cmd (__fish_cubenet_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c cubenet -n "__fish_cubenet_needs_command" -s h -l help -d 'Print help'
complete -c cubenet -n "__fish_cubenet_needs_command" -s V -l version -d 'Print version'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "run" -d 'Run an experiment: print a table, and write results and figures'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "slurm" -d 'Write, and optionally submit, a Slurm job array that runs an experiment'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "merge" -d 'Join the shards of an experiment'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "plot" -d 'Draw the figures of result folders again, without simulating'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "table" -d 'Print results as a LaTeX or Markdown table'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "report" -d 'Write results as one HTML page, with a player for traced exchanges'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "draw" -d 'Draw a network with groups, a route or a trace on it'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "allocate" -d 'Serve one request for processors'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "topology" -d 'Describe a network'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "route" -d 'Explain one path, hop by hop'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "verify" -d 'Check the trace of an exchange or a collective, from any program'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "convert" -d 'Write a trace as a schedule for msccl-tools or SimGrid'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "rankfile" -d 'Print the places of a program\'s ranks, for Open MPI or Slurm'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "workload" -d 'Write a synthetic workload as a Standard Workload Format log'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "export" -d 'Write a network in another program\'s format'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "completions" -d 'Write shell completions'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "list" -d 'List the plugins with their parameters'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "new" -d 'Write a commented starter experiment'
complete -c cubenet -n "__fish_cubenet_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c cubenet -n "__fish_cubenet_using_subcommand run" -l out -d 'The folder for results [default: results/NAME, or results/NAME-shard-I-of-N]' -r -F
complete -c cubenet -n "__fish_cubenet_using_subcommand run" -s j -l jobs -d 'The number of threads, which changes no result [default: one for each core]' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand run" -l set -d 'Override a key of the file, as in --set k=[4,8] or --set topology.m=2' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand run" -l shard -d 'Run share I of N, counting from 0; `cubenet merge` joins the shares' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand run" -l memory -d 'The most memory to use, as in 8G [default: what the machine has]' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand run" -l reuse -d 'Also take finished points from this result folder' -r -F
complete -c cubenet -n "__fish_cubenet_using_subcommand run" -l fresh -d 'Forget what the folder has finished, and compute every point again'
complete -c cubenet -n "__fish_cubenet_using_subcommand run" -l dry-run -d 'Check the file and list its points, without simulating or writing'
complete -c cubenet -n "__fish_cubenet_using_subcommand run" -l no-plots -d 'Draw no figures; `cubenet plot` can draw them later'
complete -c cubenet -n "__fish_cubenet_using_subcommand run" -l json -d 'Print JSON in place of the table'
complete -c cubenet -n "__fish_cubenet_using_subcommand run" -s h -l help -d 'Print help'
complete -c cubenet -n "__fish_cubenet_using_subcommand slurm" -l shards -d 'The number of jobs that share the points' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand slurm" -l out -d 'The folder for scripts, logs, shards and results [default: results/NAME]' -r -F
complete -c cubenet -n "__fish_cubenet_using_subcommand slurm" -l set -d 'Override a key of the file' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand slurm" -l cpus -d 'The cores of each job' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand slurm" -l memory -d 'The memory of each job, as in 8G [default: the cluster\'s]' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand slurm" -l time -d 'The time limit of each job, as in 2:00:00' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand slurm" -l partition -d 'The partition' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand slurm" -l account -d 'The account to charge' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand slurm" -l sbatch -d 'Any other option of sbatch, as in --sbatch=--qos=long' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand slurm" -l submit -d 'Submit the jobs, and do not only write their scripts'
complete -c cubenet -n "__fish_cubenet_using_subcommand slurm" -s h -l help -d 'Print help'
complete -c cubenet -n "__fish_cubenet_using_subcommand merge" -l out -d 'The folder for the results' -r -F
complete -c cubenet -n "__fish_cubenet_using_subcommand merge" -l of -d 'Refuse shards unless this program ran them on this experiment, as it is now' -r -F
complete -c cubenet -n "__fish_cubenet_using_subcommand merge" -l set -d 'A key that the shards overrode' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand merge" -s h -l help -d 'Print help'
complete -c cubenet -n "__fish_cubenet_using_subcommand plot" -l plots -d 'Draw the plot tables of this TOML file, which may be an edited experiment' -r -F
complete -c cubenet -n "__fish_cubenet_using_subcommand plot" -l preset -d 'A size, greyscale, or both' -r -f -a "ieee-single\t''
ieee-double\t''
acm-single\t''
acm-double\t''
slides\t''
greyscale\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand plot" -l out -d 'A new result folder for the tables and figures [default: DIR, or results/combined]' -r -F
complete -c cubenet -n "__fish_cubenet_using_subcommand plot" -s h -l help -d 'Print help'
complete -c cubenet -n "__fish_cubenet_using_subcommand table" -l format -d 'The markup' -r -f -a "latex\t'A tabular, for the booktabs package'
markdown\t'As GitHub writes it'"
complete -c cubenet -n "__fish_cubenet_using_subcommand table" -l columns -d 'The columns to show [default: the swept parameters and the main measures]' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand table" -l filter -d 'Keep the rows with this value; repeat it for more values or columns' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand table" -l compute -d 'Add a column, as in "ratio = clocks / clocks_bound"; repeat it for more' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand table" -l baseline -d 'Show each measure as its paired difference from the rows with this value of a swept key' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand table" -l best -d 'Of the rows that differ only in this swept key, keep the one that is best by the first measure' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand table" -l across -d 'Put the values of this column side by side' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand table" -l digits -d 'The significant digits of a fraction; whole numbers stay exact [default: 4, and 3 for physical times]' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand table" -l table -d 'summary, results, a table under details/, or the messages of a trace [default: summary]' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand table" -l addresses -d 'How nodes are written; binary is alpha.beta on an HHC' -r -f -a "decimal\t''
binary\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand table" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cubenet -n "__fish_cubenet_using_subcommand report" -l point -d 'The traced points for the player [default: all that fit]' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand report" -l out -d 'The file to write [default: DIR/report.html]' -r -F
complete -c cubenet -n "__fish_cubenet_using_subcommand report" -l addresses -d 'How nodes are written; binary is alpha.beta on an HHC' -r -f -a "decimal\t''
binary\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand report" -s h -l help -d 'Print help'
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l out -d 'The file to write; it ends in .svg, .pdf or .png' -r -F
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l group -d 'Mark a group of processors, such as 0-3,60-63; repeat it for more' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l busy -d 'Processors that are taken' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l allocator -d 'Mark the groups that this allocator gives, one for each size' -r -f -a "block\t''
gcd\t''
gcs\t''
random\t''
least-load\t''
span\t''
extra-gcs\t''
buddy\t''
modified-buddy\t''
extended-buddy\t''
gray\t''
modified-gray\t''
multiple-gray\t''
tree-collapsing\t''
complete-1\t''
complete-2\t''
weight\t''
free-list\t''
mss\t''
prime-cube\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l size -d 'The requests, in order' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l route -d 'Draw the path between two nodes' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l router -d 'The router of that path [default: the network\'s usual one]' -r -f -a "dsp\t''
dsp-forward\t''
dsp-backward\t''
dsp-best\t''
shortest\t''
balanced\t''
e-cube\t''
gray-order\t''
parallel-shortest\t''
local\t''
dimension-order\t''
nca\t''
d-mod-k\t''
minimal\t''
up-down\t''
least-latency\t''
script\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l minimize -d 'The length to make least [default: total]' -r -f -a "total\t''
longest\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l addresses -d 'How nodes are written; binary is alpha.beta on an HHC' -r -f -a "decimal\t''
binary\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l trace -d 'A trace, from any program' -r -F
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l show -d 'What to show of the trace [default: collisions]' -r -f -a "load\t''
collisions\t''
space-time\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l collision-model -d 'What two messages cannot share: link, half-duplex, node or circuit [default: link]' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l clocks -d 'The stretch of time of a space-time chart' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l title -d 'A title above the figure' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l preset -d 'A size, greyscale, or both' -r -f -a "ieee-single\t''
ieee-double\t''
acm-single\t''
acm-double\t''
slides\t''
greyscale\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l width -d 'In inches [default: 3.5]' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l disjoint -d 'Find paths that share no node. Either end may then be a list, such as 5,100,2047'
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -l pairwise -d 'Join each source to the destination at the same place'
complete -c cubenet -n "__fish_cubenet_using_subcommand draw" -s h -l help -d 'Print help'
complete -c cubenet -n "__fish_cubenet_using_subcommand allocate" -l allocator -d 'An allocator from `cubenet list`, such as gcs or extra-gcs:up_to=flat' -r -f -a "block\t''
gcd\t''
gcs\t''
random\t''
least-load\t''
span\t''
extra-gcs\t''
buddy\t''
modified-buddy\t''
extended-buddy\t''
gray\t''
modified-gray\t''
multiple-gray\t''
tree-collapsing\t''
complete-1\t''
complete-2\t''
weight\t''
free-list\t''
mss\t''
prime-cube\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand allocate" -l size -d 'The number of processors' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand allocate" -l busy -d 'Processors that are taken, such as 0,3,8-15' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand allocate" -l seed -d 'For an allocator that draws at random' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand allocate" -l addresses -d 'How nodes are written; binary is alpha.beta on an HHC' -r -f -a "decimal\t''
binary\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand allocate" -l json -d 'Print JSON'
complete -c cubenet -n "__fish_cubenet_using_subcommand allocate" -s h -l help -d 'Print help'
complete -c cubenet -n "__fish_cubenet_using_subcommand topology" -l json -d 'Print JSON'
complete -c cubenet -n "__fish_cubenet_using_subcommand topology" -s h -l help -d 'Print help'
complete -c cubenet -n "__fish_cubenet_using_subcommand route" -l router -d 'A router from `cubenet list` [default: the network\'s usual one]' -r -f -a "dsp\t''
dsp-forward\t''
dsp-backward\t''
dsp-best\t''
shortest\t''
balanced\t''
e-cube\t''
gray-order\t''
parallel-shortest\t''
local\t''
dimension-order\t''
nca\t''
d-mod-k\t''
minimal\t''
up-down\t''
least-latency\t''
script\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand route" -l minimize -d 'The length to make least [default: total]' -r -f -a "total\t''
longest\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand route" -l addresses -d 'How nodes are written; binary is alpha.beta on an HHC' -r -f -a "decimal\t''
binary\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand route" -l disjoint -d 'Find paths that share no node. Either end may then be a list, such as 5,100,2047'
complete -c cubenet -n "__fish_cubenet_using_subcommand route" -l pairwise -d 'Join each source to the destination at the same place'
complete -c cubenet -n "__fish_cubenet_using_subcommand route" -l json -d 'Print JSON'
complete -c cubenet -n "__fish_cubenet_using_subcommand route" -s h -l help -d 'Print help'
complete -c cubenet -n "__fish_cubenet_using_subcommand verify" -l collision-model -d 'What two messages cannot share: link, half-duplex, node or circuit' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand verify" -l certificate -d 'Also check a lower bound on the clocks: a table with the columns from, to and weight' -r -F
complete -c cubenet -n "__fish_cubenet_using_subcommand verify" -l collective -d 'What the ranks must achieve' -r -f -a "broadcast\t''
scatter\t''
gather\t''
reduce\t''
all-gather\t''
reduce-scatter\t''
all-reduce\t''
all-to-all\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand verify" -l ranks -d 'The processors of a task in rank order, such as 0-7,16; once for each task' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand verify" -l parts -d 'The parts of each chunk' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand verify" -l one-port -d 'Also check that rounds do not overlap, and that a node sends and receives at most once in each'
complete -c cubenet -n "__fish_cubenet_using_subcommand verify" -l json -d 'Print JSON'
complete -c cubenet -n "__fish_cubenet_using_subcommand verify" -s h -l help -d 'Print help'
complete -c cubenet -n "__fish_cubenet_using_subcommand convert" -l format -d 'The program that is to read it' -r -f -a "msccl\t''
simgrid\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand convert" -l out -d 'A JSON file for msccl-tools, or a folder for SimGrid' -r -F
complete -c cubenet -n "__fish_cubenet_using_subcommand convert" -l collective -d 'What the ranks must achieve' -r -f -a "broadcast\t''
scatter\t''
gather\t''
reduce\t''
all-gather\t''
reduce-scatter\t''
all-reduce\t''
all-to-all\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand convert" -l ranks -d 'The processors of a task in rank order, such as 0-7,16; once for each task' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand convert" -l parts -d 'The parts of each chunk' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand convert" -l bytes -d 'The size of a chunk, or of an all-reduce\'s whole vector; by default 1 MB' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand convert" -l link-bandwidth -d 'By default 25 GB/s' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand convert" -l link-latency -d 'By default 1 us' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand convert" -l external-bandwidth -d 'By default that of the other links' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand convert" -l external-latency -d 'By default that of the other links' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand convert" -l injection-bandwidth -d 'What a processor can send, and receive, over all its links; by default no limit' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand convert" -l overhead -d 'What a sender spends on each message; by default 0' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand convert" -s h -l help -d 'Print help'
complete -c cubenet -n "__fish_cubenet_using_subcommand rankfile" -l format -d 'The launcher that is to read it' -r -f -a "open-mpi\t'For `mpirun --rankfile FILE`'
slurm\t'For `SLURM_HOSTFILE=FILE srun --distribution=arbitrary`'"
complete -c cubenet -n "__fish_cubenet_using_subcommand rankfile" -l point -d 'The row, by its column `point`; needed if there are several' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand rankfile" -l hosts -d 'A file with the host of each processor, from processor 0 on. Without it, Open MPI counts the job\'s hosts' -r -F
complete -c cubenet -n "__fish_cubenet_using_subcommand rankfile" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cubenet -n "__fish_cubenet_using_subcommand workload" -l seed -d 'Keys the draws' -r
complete -c cubenet -n "__fish_cubenet_using_subcommand workload" -s h -l help -d 'Print help'
complete -c cubenet -n "__fish_cubenet_using_subcommand export" -l format -d 'The format to write' -r -f -a "dot\t''
graphml\t''
gml\t''
node-link\t''
edges\t''
anynet\t''
ns3\t''
adjacency\t''
matrix-market\t''
graph6\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand export" -s h -l help -d 'Print help'
complete -c cubenet -n "__fish_cubenet_using_subcommand completions" -s h -l help -d 'Print help'
complete -c cubenet -n "__fish_cubenet_using_subcommand list" -l json -d 'Print JSON'
complete -c cubenet -n "__fish_cubenet_using_subcommand list" -l markdown -d 'Print the reference page, which also has each experiment\'s columns'
complete -c cubenet -n "__fish_cubenet_using_subcommand list" -l schema -d 'Print a JSON Schema of experiment and topology files, for editors'
complete -c cubenet -n "__fish_cubenet_using_subcommand list" -s h -l help -d 'Print help'
complete -c cubenet -n "__fish_cubenet_using_subcommand new" -l kind -d 'The kind of experiment' -r -f -a "atape\t''
collective\t''
packets\t''
jobs\t''"
complete -c cubenet -n "__fish_cubenet_using_subcommand new" -s h -l help -d 'Print help'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "run" -d 'Run an experiment: print a table, and write results and figures'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "slurm" -d 'Write, and optionally submit, a Slurm job array that runs an experiment'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "merge" -d 'Join the shards of an experiment'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "plot" -d 'Draw the figures of result folders again, without simulating'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "table" -d 'Print results as a LaTeX or Markdown table'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "report" -d 'Write results as one HTML page, with a player for traced exchanges'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "draw" -d 'Draw a network with groups, a route or a trace on it'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "allocate" -d 'Serve one request for processors'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "topology" -d 'Describe a network'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "route" -d 'Explain one path, hop by hop'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "verify" -d 'Check the trace of an exchange or a collective, from any program'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "convert" -d 'Write a trace as a schedule for msccl-tools or SimGrid'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "rankfile" -d 'Print the places of a program\'s ranks, for Open MPI or Slurm'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "workload" -d 'Write a synthetic workload as a Standard Workload Format log'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "export" -d 'Write a network in another program\'s format'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "completions" -d 'Write shell completions'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "list" -d 'List the plugins with their parameters'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "new" -d 'Write a commented starter experiment'
complete -c cubenet -n "__fish_cubenet_using_subcommand help; and not __fish_seen_subcommand_from run slurm merge plot table report draw allocate topology route verify convert rankfile workload export completions list new help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
