//! Assignments in GitHub Classroom's and OSTEP's layouts.
