# snakemake --profile profiles/slurm
# Run it on a login node. The study, the videos and models_dir must be on a shared file system.
# For GPUs, set `use_gpu: true` in the study's config.yaml.
executor: slurm
jobs: 100
local-cores: 2
keep-going: true
latency-wait: 60
# Each retry asks for more memory and time, and training goes on from its checkpoint.
retries: 3
# sacct hangs on a cluster without accounting. Remove this line if yours has it.
slurm-status-command: squeue
# default-resources: {slurm_account: my-account, slurm_partition: cpu}
# set-resources:
#   train: {slurm_partition: gpu}
#   pretrain: {slurm_partition: gpu}
# With `preset: paper`, add the other rules that show gpu=1 in a dry run, such as:
#   render: {slurm_partition: gpu}
#   render_part: {slurm_partition: gpu}
