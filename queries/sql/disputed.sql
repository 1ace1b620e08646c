SELECT anchor FROM facts WHERE disputed
