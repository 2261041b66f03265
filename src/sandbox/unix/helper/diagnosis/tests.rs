use super::*;

const LIMITS: Limits = Limits {
    time: Duration::from_secs(2),
    wall: None,
    memory: 256 * MB,
    output: 16 * MB,
};
const HEALTHY: Surroundings<'static> = Surroundings {
    level: Isolation::Partial,
    ceilings: &[],
    free_disk: None,
    folder_bytes: 0,
};
const SEGFAULT: Status = Status::Signaled(libc::SIGSEGV);
const KILLED: Status = Status::Signaled(libc::SIGKILL);

fn ended(status: Status, stderr: &str) -> Execution {
    Execution {
        status,
        stderr: stderr.into(),
        ..Execution::default()
    }
}

#[test]
fn on_a_healthy_machine_only_a_signal_to_end_is_suspect() {
    let by_kill = Some(Disturbance::Signalled(libc::SIGKILL));
    let by_gcc = "g++: fatal error: Killed signal terminated program cc1plus";
    for (status, stderr, expected) in [
        (SEGFAULT, "", None),
        (Status::Exited(1), "No space left on device", None),
        (Status::Exited(1), "error: puts(\"Killed\")", None),
        (KILLED, "", by_kill),
        (Status::Exited(137), "Killed", by_kill),
        (Status::Exited(1), by_gcc, by_kill),
        (
            Status::Exited(137),
            "",
            Some(Disturbance::ExitedAsIfSignalled),
        ),
    ] {
        let found = diagnose(&ended(status, stderr), &LIMITS, &HEALTHY);
        assert_eq!(found, expected, "{status:?} {stderr}");
    }
}

#[test]
fn a_ceiling_excuses_only_what_it_could_have_caused() {
    let failed = Status::Exited(1);
    for (on, amount, status, stderr, is_excused) in [
        (Resource::Stack, 8 * MB, SEGFAULT, "", true),
        (Resource::Stack, 8 * MB, failed, "", false),
        // As on every Mac: a null pointer is still the program's own fault.
        (Resource::Stack, 64 * MB, SEGFAULT, "", false),
        (Resource::Stack, 512 * MB, SEGFAULT, "", false),
        (Resource::AddressSpace, 200 * MB, failed, "", true),
        (
            Resource::AddressSpace,
            200 * MB,
            Status::Exited(0),
            "",
            false,
        ),
        (Resource::AddressSpace, 8000 * MB, failed, "", false),
        (
            Resource::AddressSpace,
            8000 * MB,
            failed,
            "MemoryError",
            true,
        ),
        (Resource::FileSize, MB, failed, "File too large", true),
        (Resource::FileSize, MB, failed, "", false),
        (Resource::AddressSpace, 8000 * MB, SEGFAULT, "", true),
        (
            Resource::OpenFiles,
            256,
            failed,
            "Too many open files",
            true,
        ),
        (
            Resource::OpenFiles,
            4096,
            failed,
            "Too many open files",
            false,
        ),
        (Resource::Tasks, 30, Status::Exited(0), "", true),
        (Resource::Tasks, 4096, failed, "", false),
    ] {
        let ceiling = Ceiling { on, amount };
        let surroundings = Surroundings {
            ceilings: &[ceiling],
            ..HEALTHY
        };
        let found = diagnose(&ended(status, stderr), &LIMITS, &surroundings);
        let expected = is_excused.then_some(Disturbance::Ceiling(ceiling));
        assert_eq!(found, expected, "{ceiling:?} {status:?} {stderr}");
    }
}

#[test]
fn a_pause_excuses_the_wall_limit_but_not_the_time_limit() {
    let pause = Some(Disturbance::Paused(Duration::from_secs(5)));
    for (breach, expected) in [(Breach::Wall, pause), (Breach::Time, None)] {
        let execution = Execution {
            breach: Some(breach),
            disturbance: pause,
            ..ended(KILLED, "")
        };
        assert_eq!(diagnose(&execution, &LIMITS, &HEALTHY), expected);
    }
}

#[test]
fn a_disk_is_suspect_when_it_is_nearly_full_or_was_complained_of() {
    for (free, stderr, is_excused) in [
        (3 * MB, "", true),
        (100 * MB, "No space left on device", true),
        (100 * MB, "syntax error", false),
    ] {
        let surroundings = Surroundings {
            free_disk: Some(free),
            ..HEALTHY
        };
        let found = diagnose(&ended(Status::Exited(1), stderr), &LIMITS, &surroundings);
        assert_eq!(found, is_excused.then_some(Disturbance::ShortOfDisk(free)));
    }
}
