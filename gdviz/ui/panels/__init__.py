"""Panels draw the snapshot that they are given and report gestures. Begin with `canvas`.

Every plot    canvas, layers, ink, axes, ticks, geometry, naming
Cost surface  cost_surface, which holds contour, surface and curve; they share paths and start_handles
The contour   contour_labels, overlays
The 3D view   projection, shading
Fit and Cost  fit, fit_picture; cost, rate_chart
Step          step, step_page, step_views
"""
