<clpeak os="Win64"><platform name="P"><device name="D" driver_version="7" compute_units="6"><single_precision_compute><float>1.5</float></single_precision_compute></device></platform></clpeak>
