package io.fabrictwin.operations.report;

import io.fabrictwin.operations.page.Page;

/** What a report says. As JSON it is its own fields. */
public sealed interface Report permits PeriodReport, IncidentReport {
    Page page();
}
