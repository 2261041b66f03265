//! Feedback as the LMS takes it back.
