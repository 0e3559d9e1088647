"""What a second Dask worker gains over a single process, its start included."""

import os

from harness import command, copies, load_and_check, own_server, qt30_train


def main():
    only = [f"--document={file.stem}-0" for file in qt30_train().iterdir()]
    with own_server() as (_, scratch):
        load_and_check(copies(scratch / "one", 1), "warm-up")
        three, times = copies(scratch / "three", 3), {}
        for jobs in (1, 2):
            # Each starts without cached embeddings.
            os.environ["ARGATLAS_CACHE"] = str(scratch / f"c{jobs}")
            times[jobs] = load_and_check(three, jobs, "--jobs", jobs)
            times[jobs]["predict"] = command("dialogue", "predict", "-c", jobs, "-j", jobs, *only)
        for name, (alone, _) in times[1].items():
            two = times[2][name][0]
            print(f"{name}: {alone:.1f} s alone, {two:.1f} s on two workers: {alone / two:.2f}")


if __name__ == "__main__":
    main()
